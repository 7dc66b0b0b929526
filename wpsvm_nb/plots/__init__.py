"""Plots of fitted models. Each function takes `ax` and returns the axes that it drew on."""

from .class_weights import pi_path
from .decision_boundaries import boundaries
from .effect_curve import effect
from .heatmap import heat_map
from .msvm import component_function, decision_regions
from .penalty_paths import coef_path, held_out_loss, theta_path
from .projection import eigenvalues, loadings, predictors
from .response_curve import response

__all__ = [
    "boundaries",
    "coef_path",
    "component_function",
    "decision_regions",
    "effect",
    "eigenvalues",
    "heat_map",
    "held_out_loss",
    "loadings",
    "pi_path",
    "predictors",
    "response",
    "theta_path",
]
