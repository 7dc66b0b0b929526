"""The kernel basis: its kernels, its default parameters and its errors."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.preprocessing import StandardScaler

from wpsvm_nb import KernelWPSVM
from wpsvm_nb.datasets import make_model
from wpsvm_nb.metrics import frobenius_distance, hotelling_t2

X, y, _ = make_model("IV", 160, 4, random_state=0)
X_NEW = make_model("IV", 50, 4, random_state=1)[0]
Z, Z_NEW = map(StandardScaler().fit(X).transform, (X, X_NEW))
BASIS_PARAMETERS = [{}, {"n_landmarks": 60}]


def assert_close(actual, expected):
    """Assert that `actual` is within 2e-6 of `expected`."""
    np.testing.assert_allclose(actual, expected, atol=2e-6)


def test_named_callable_and_precomputed_kernels_agree():
    weights = np.arange(len(X)) % 3
    Z, new_rows = map(StandardScaler().fit(X, sample_weight=weights).transform, (X, X_NEW))
    expected = KernelWPSVM(2, gamma=0.2).fit(X, y, weights).transform(X_NEW)
    model = KernelWPSVM(2, kernel=lambda A, B: rbf_kernel(A, B, gamma=0.2))
    assert_close(model.fit(X, y, weights).transform(X_NEW), expected)
    model = KernelWPSVM(2, kernel="precomputed").fit(rbf_kernel(Z, gamma=0.2), y, weights)
    assert_close(abs(model.transform(rbf_kernel(new_rows, Z, gamma=0.2))), abs(expected))


@pytest.mark.parametrize("basis", BASIS_PARAMETERS)
def test_projection_reproduces_training_features(basis):
    model = KernelWPSVM(2, **basis).fit(X, y)
    assert_close(model.features_.project(X, model.features_.matrix), model.problem_.U)


def test_nystroem_basis_approximates_exact_basis():
    (X, y, _), (new_rows, y_new, _) = (make_model("V", 1500, 5, random_state=s) for s in (0, 1))
    exact, low_rank = (KernelWPSVM(2, pis=5, n_landmarks=m).fit(X, y) for m in (1500, 300))
    a, b = exact.transform(new_rows), low_rank.transform(new_rows)
    assert hotelling_t2(b, y_new) > 0.9 * hotelling_t2(a, y_new)
    assert frobenius_distance(a[:, 0], b[:, 0]) < 0.3


def test_default_gamma_is_inverse_median_distance():
    assert np.isclose(1 / KernelWPSVM(1).fit(X, y).gamma_, np.median(pdist(Z, "sqeuclidean")))


def test_oversized_basis_raises_memory_error():
    rows = np.random.default_rng(0).normal(size=(400_000, 1))
    with pytest.raises(MemoryError, match=r"need .* GB.*n_basis"):
        KernelWPSVM(1, n_basis=100_000).fit(rows, rows[:, 0] > 0)


@pytest.mark.parametrize(
    ("kernel", "rows", "message"),
    [
        ("precomputed", X, "square Gram matrix"),
        ("precomputed", np.triu(rbf_kernel(Z)), "not symmetric"),
        ("precomputed", np.ones((160, 160)), "no eigenvalue above"),
        (lambda A, B: A @ B.T * np.nan, X, "NaN or infinity"),
        ("rbf", np.ones_like(X), "constant"),
    ],
)
def test_invalid_kernel_raises_value_error(kernel, rows, message):
    with pytest.raises(ValueError, match=message):
        KernelWPSVM(1, kernel=kernel).fit(rows, y)


def test_published_basis_size_is_exact_above_min_landmarks():
    X, y, _ = make_model("V", 1203, random_state=0)
    model = KernelWPSVM(1, n_basis=len(X) // 4, pis=1).fit(X, y)
    assert len(model.features_.kernel.landmarks) == len(X)
