"""The scikit-learn classes: parameters, docstrings, and a `fit` that calls the stages."""
