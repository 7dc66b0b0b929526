"""PSVM matches its definition and scikit-learn's API."""

import numpy as np
from helpers import counting
from numpy.testing import assert_allclose
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import parametrize_with_checks

from wpsvm_nb import PSVM
from wpsvm_nb.datasets import make_model

X = np.round(make_model("I", n=300, p=5, random_state=0)[0] @ (np.eye(5) + 0.3) * 64)


@parametrize_with_checks([counting(PSVM())])
def test_sklearn_estimator_checks(estimator, check):
    check(estimator)


def test_psvm_matches_svc_at_each_cut():
    response = X[:, 0] + X[:, 1] ** 2 / 50
    model = PSVM(2, lam=30, n_cuts=3).fit(X, response)
    for cut, eta in zip(model.cuts_, model.solution_.primal[:, 1:], strict=True):
        svm = SVC(kernel="linear", C=30 / 600, tol=1e-6).fit(model.problem_.U, response > cut)
        assert_allclose(eta, svm.coef_[0], atol=1e-5)
