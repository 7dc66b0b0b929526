"""Hinge problems on synthetic data, shared by the solver tests."""

import numpy as np

from wpsvm_nb.features.whitening import whiten_columns
from wpsvm_nb.reduction.slicing import make_pi_grid
from wpsvm_nb.solvers import HingeProblem

HINGE_SOLVERS = ["newton", "path", "osqp", "scipy"]


DATA_KINDS = ["plain", "noise", "ties", "duplicates", "separable", "rare", "weighted"]


def make_hinge_problem(kind, n, p, lam, seed, pi_count=3):
    """Return a problem on n × p whitened rows of a `kind` in `DATA_KINDS`, with `pi_count` πs."""
    rng = np.random.default_rng(seed)
    X = rng.integers(0, 3, (n, p)) - 1.0 if kind == "ties" else rng.normal(size=(n, p))
    if kind == "duplicates":
        X = X[rng.integers(0, n // 4, n)]
    noise = {"separable": 0, "noise": 100}.get(kind, 0.7)
    latent = X[:, 0] + X[:, -1] ** 2 / 2 * (noise > 0) + noise * rng.normal(size=n)
    y = latent > np.quantile(latent, 0.99 if kind == "rare" else 0.5)
    w = rng.uniform(0.2, 3, n) if kind == "weighted" else np.ones(n)
    return HingeProblem(whiten_columns(X, w).U, y, lam, make_pi_grid(pi_count, y.mean()), weights=w)
