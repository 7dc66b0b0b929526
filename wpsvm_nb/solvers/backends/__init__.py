"""Adapters that pass a quadratic program to OSQP or SciPy."""
