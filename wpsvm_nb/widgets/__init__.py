"""Explorers for Jupyter: sliders, linked plots and sweeps on your own data."""

from .explorer import Explorer, explore
from .state import Exploration

__all__ = ["Exploration", "Explorer", "explore"]
