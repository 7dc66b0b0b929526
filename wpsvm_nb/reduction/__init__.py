"""The reduction methods, as stages from values to values."""
