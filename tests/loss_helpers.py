"""Reference formulas of the smooth losses."""

import numpy as np

from wpsvm_nb import SmoothLoss


def exponential(m):
    return np.exp(-m)


def huberized_hinge(m):
    return np.where(m < 0, 1 - 2 * m, np.maximum(1 - m, 0) ** 2)


FORMULAS = {
    "logistic": lambda m: np.logaddexp(0, -m),
    "squared_hinge": lambda m: np.maximum(1 - m, 0) ** 2,
    "least_squares": lambda m: (1 - m) ** 2,
    exponential: exponential,
    huberized_hinge: huberized_hinge,
    SmoothLoss(exponential, lambda m: -np.exp(-m), exponential): exponential,
}
