"""Copies of rows count as one cluster; ties that can be chance are kept."""

import dask.array as da
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

from wpsvm_nb import WPSVM
from wpsvm_nb.data import read_sample
from wpsvm_nb.linalg.operators import to_dense

RNG = np.random.default_rng(0)
X = RNG.normal(size=(200, 5)).round(1)
y = X[:, 0] + RNG.normal(size=200) > 0
COPIES = np.tile(np.arange(200), 3)


@pytest.mark.parametrize("container", [np.asarray, sparse.csr_array, da.from_array])
def test_tripled_rows_give_the_original_sample(container):
    with pytest.warns(UserWarning, match="400 of 600 rows are exact duplicates"):
        sample = read_sample(container(X[COPIES]), y[COPIES], accept_large=True)
    assert_array_equal(to_dense(sample.X), X)
    assert sample.n_observations == 200


def test_tripled_rows_give_the_original_pvalues():
    with pytest.warns(UserWarning, match="duplicates"):
        actual = WPSVM().fit(X[COPIES], y[COPIES]).inference().predictor_tests.pvalue
    assert_allclose(actual, WPSVM().fit(X, y).inference().predictor_tests.pvalue, rtol=1e-6)


@pytest.mark.filterwarnings("error")
def test_counted_grouped_and_chance_ties_are_kept():
    replicate_y = X[COPIES, 0] + np.random.default_rng(1).normal(size=600) > 0
    samples = [
        read_sample(X[COPIES], y[COPIES], weight_type="frequency"),
        read_sample(X[COPIES], y[COPIES], groups=COPIES),
        read_sample(X[COPIES], replicate_y),
        read_sample(X[COPIES] > 0, X[COPIES, 0] > 0),
    ]
    assert [sample.n_observations for sample in samples] == [600] * 4
