"""Random multicategory problems and ANOVA kernels."""

import numpy as np
from sklearn.metrics.pairwise import rbf_kernel

from wpsvm_nb.features.anova import AnovaKernel, list_anova_components
from wpsvm_nb.solvers import MulticategoryProblem


def make_anova_kernel(p, pairs=(), split=False, levels=None):
    """Return the ANOVA kernel with `p` main effects and the interactions `pairs`."""
    levels = np.zeros(p, int) if levels is None else np.array(levels)
    return AnovaKernel(levels, list_anova_components(levels, range(p), pairs, split))


def make_random_data(seed, sizes):
    """Return a generator, X and costs U, with random ties, class patterns, weights and costs."""
    rng = np.random.default_rng(seed)
    k, p = rng.choice([2, 3, 4, 6]), rng.choice([1, 2, 5, 20])
    n = k + rng.choice(sizes)
    X = rng.random((n, p)).round(rng.choice([0, 1, 9, 9]))
    noise = rng.integers(k, size=n)
    y = rng.choice([noise, X[:, 0] * (k - 0.01), noise * (rng.random(n) < 0.1), np.arange(n) % k])
    y = np.r_[np.arange(k), y[k:].astype(int)]
    w = np.exp(rng.choice([0, 1]) * rng.normal(size=n))
    cost = (1 - np.eye(k)) * rng.integers(1, rng.choice([2, 6]), (k, k))
    return rng, X, cost[y] * w[:, None] / w.sum()


def make_random_problem(seed, sizes, exponent_range):
    """Return a problem on one of four kernels, with −log10(lam) in `exponent_range`."""
    rng, X, U = make_random_data(seed, sizes)
    K = [make_anova_kernel(X.shape[1])(X, X), rbf_kernel(X), X @ X.T, X][seed % 4]
    return MulticategoryProblem(K, U, 10 ** -rng.uniform(*exponent_range), factored=seed % 4 == 3)
