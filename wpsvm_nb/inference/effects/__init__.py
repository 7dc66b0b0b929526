"""Average effects and predictions in the units of the response, with intervals."""
