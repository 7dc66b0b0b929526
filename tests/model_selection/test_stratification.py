"""The cuts, strata and fit of −y mirror those of y."""

import numpy as np
import pytest

from wpsvm_nb import PSVM
from wpsvm_nb.model_selection.stratification import assign_slices, compute_slice_cuts


@pytest.mark.parametrize("row_count", [7, 42, 63, 100])
@pytest.mark.parametrize("decimals", [0, 8])
def test_cuts_and_slices_mirror(row_count, decimals):
    rng = np.random.default_rng(0)
    y = rng.exponential(2, row_count).round(decimals)
    for weights in np.ones(row_count), np.full(row_count, 0.1), rng.random(row_count):
        for n_cuts in range(1, 22):
            cuts = compute_slice_cuts(n_cuts, y, weights)
            assert np.array_equal(compute_slice_cuts(n_cuts, -y, weights), -cuts[::-1])
            slices = assign_slices(n_cuts, y, weights)
            assert np.array_equal(assign_slices(n_cuts, -y, weights), slices.max() - slices)
            assert np.bincount(slices).all()


@pytest.mark.parametrize("row_count", [120, 121])
def test_negated_response_gives_the_same_model(row_count):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(row_count, 6))
    y = np.exp(X[:, 0] + X[:, 1] * rng.normal(size=row_count) / 2).round(1)
    model, mirrored = PSVM().fit(X, y), PSVM().fit(X, -y)
    assert np.allclose(model.components_[0], -mirrored.components_[0], atol=1e-5)
    assert np.allclose(abs(model.components_), abs(mirrored.components_), atol=1e-5)
    assert np.allclose(model.predict(X), -mirrored.predict(X), atol=1e-4)
