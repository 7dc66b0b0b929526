"""Influence functions, tests and result tables, on arrays."""
