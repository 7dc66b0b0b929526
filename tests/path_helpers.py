"""Degenerate features and labels for the tests of the solution path."""

import numpy as np

FEATURE_GENERATORS = {
    "gaussian": lambda rng, n: rng.normal(size=(n, 5)),
    "duplicates": lambda rng, n: rng.normal(size=(n // 5, 4))[rng.integers(n // 5, size=n)],
    "near duplicates": lambda rng, n: (
        FEATURE_GENERATORS["duplicates"](rng, n)
        + 10 ** rng.uniform(-15, -6) * rng.normal(size=(n, 4))
    ),
    "binary": lambda rng, n: rng.integers(2, size=(n, 6)),
    "one-hot": lambda rng, n: np.hstack([np.eye(k)[rng.integers(k, size=n)] for k in (3, 5)]),
    "factorial": lambda rng, n: (np.arange(n)[:, None] >> np.arange(4)) & 1,
    "constant": lambda rng, n: np.ones((n, 2)),
    "heavy tails": lambda rng, n: rng.standard_cauchy(size=(n, 3)),
    "offset": lambda rng, n: 100 + rng.normal(size=(n, 3)) * [1, 0.01, 10],
    "wide": lambda rng, n: rng.normal(size=(n, n // 4)),
    "square": lambda rng, n: rng.normal(size=(n, n - 1)),
    "wider than long": lambda rng, n: rng.normal(size=(n, n + 5)),
}


def make_labels(rng, U, noise, negative_fraction):
    """Return ±1 labels (n,) that threshold the first column of U plus normal `noise`."""
    rank = np.argsort(np.argsort(U[:, 0] + noise * rng.normal(size=len(U))))
    return np.where(rank >= int(negative_fraction * len(U)), 1.0, -1.0)
