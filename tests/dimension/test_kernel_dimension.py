"""The number of components that the kernel estimators select."""

import numpy as np
import pytest
from sklearn.metrics import log_loss
from sklearn.metrics.pairwise import rbf_kernel

from wpsvm_nb import KernelPSVM, KernelWPSVM
from wpsvm_nb.datasets import make_model


@pytest.mark.parametrize(
    ("response", "k"),
    [
        (lambda a, b, e: e, 1),
        (lambda a, b, e: a * b + 0.3 * e, 1),
        (lambda a, b, e: np.exp(a - b + 0.2 * e), 1),
        (lambda a, b, e: np.where(e > 0, a, b), 2),
    ],
)
def test_auto_finds_true_dimension_and_bic_is_not_lower(response, k):
    *columns, noise = np.random.default_rng(5).normal(size=(4, 1200))
    data = np.column_stack(columns), response(*columns[:2], noise)
    auto, bic = (KernelPSVM(rule, n_landmarks=150).fit(*data) for rule in ("auto", "bic"))
    assert k == auto.n_components_ <= bic.n_components_


def test_binary_dimension_is_one_unless_kernel_is_linear():
    X, y, _ = make_model("IV", random_state=0)
    auto, two_components = KernelWPSVM().fit(X, y), KernelWPSVM(2).fit(X, y)
    new_rows, y_new, _ = make_model("IV", 4000, random_state=1)
    losses = [log_loss(y_new, model.predict_proba(new_rows)) for model in (auto, two_components)]
    assert auto.n_components_ == 1 and losses[0] < 1.05 * losses[1] < 0.75 * np.log(2)
    assert KernelWPSVM(kernel="precomputed").fit(rbf_kernel(X), y).n_components_ == 1
    assert KernelWPSVM(kernel="linear").fit(X, y).n_components_ == 2
