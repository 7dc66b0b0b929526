"""Score tests in the multi-index model."""
