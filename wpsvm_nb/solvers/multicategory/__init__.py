"""The multicategory SVM problem and its solvers."""
