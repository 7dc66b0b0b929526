"""The multi-index regression model behind predictions, score tests and gradient estimators."""
