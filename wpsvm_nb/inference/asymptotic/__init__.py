"""The asymptotic theory of the principal SVM: influence functions, intervals and tests."""
