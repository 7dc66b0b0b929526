"""Stratification, subsampling, fold assignment and the cross-validation loop."""
