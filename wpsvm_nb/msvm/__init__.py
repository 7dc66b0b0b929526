"""The multicategory estimators, the θ-step and their tuning."""
