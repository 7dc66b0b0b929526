"""The principal SVMs on whitened columns."""

from .psvm import PSVM
from .sparse import SparsePSVM, SparseWPSVM
from .wpsvm import WPSVM
from .wpsvm_cv import WPSVMCV

__all__ = ["PSVM", "WPSVM", "WPSVMCV", "SparsePSVM", "SparseWPSVM"]
