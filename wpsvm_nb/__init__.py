"""Weighted principal SVMs and structured multicategory SVMs, written as notebooks"""

__version__ = "0.3.0"

from importlib import import_module
from types import ModuleType

from . import datasets, metrics, solvers
from .estimators.moments import IHT, PHD, SAVE, SIR, Fourier
from .estimators.classifier import WPSVMClassifier
from .estimators.gradient import GradientPSVM, GradientWPSVM
from .estimators.kernel import KernelPSVM, KernelWPSVM
from .estimators.linear import PSVM, WPSVM, WPSVMCV, SparsePSVM, SparseWPSVM
from .estimators.msvm import MSVM
from .estimators.path import pi_path
from .estimators.structured import StructuredMSVM
from .utils.config import config_context, set_config
from .solvers import SmoothLoss, available_solvers, register_solver
from .sweep import sweep

__all__ = [
    "IHT",
    "MSVM",
    "PHD",
    "PSVM",
    "SAVE",
    "SIR",
    "WPSVM",
    "WPSVMCV",
    "Fourier",
    "GradientPSVM",
    "GradientWPSVM",
    "KernelPSVM",
    "KernelWPSVM",
    "SmoothLoss",
    "SparsePSVM",
    "SparseWPSVM",
    "StructuredMSVM",
    "WPSVMClassifier",
    "available_solvers",
    "config_context",
    "datasets",
    "metrics",
    "pi_path",
    "register_solver",
    "set_config",
    "solvers",
    "sweep",
]


def __getattr__(name: str) -> ModuleType:
    """`plots` and `widgets` load on first use, with matplotlib and ipywidgets."""
    if name in ("plots", "widgets"):
        return import_module(f".{name}", __name__)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
