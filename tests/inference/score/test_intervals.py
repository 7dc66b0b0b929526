"""The multi-index model's confidence intervals."""

import numpy as np
from inference_helpers import draw_labels

from wpsvm_nb import GradientWPSVM


def test_gradient_interval_coverage_on_skewed_predictors():
    rng, true_loadings, z = (
        np.random.default_rng(0),
        np.array([1, 0.7, -0.6, 0, 0, 0]) / 1.85**0.5,
        [],
    )
    for _ in range(30):
        X = rng.exponential(size=(600, 6))
        model = GradientWPSVM(1, n_rounds=1).fit(
            X, draw_labels(3 * np.tanh((X - 1) @ true_loadings), rng)
        )
        limits = model.inference().loadings.conf_int()
        z += list((limits.mean(axis=1) - true_loadings) / (limits[1] - limits[0]) * 2 * 1.96)
    assert 0.9 < np.mean(np.abs(z) < 1.96) < 0.99 and 0.8 < np.std(z) < 1.2
