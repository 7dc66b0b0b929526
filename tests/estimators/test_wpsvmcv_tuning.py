"""WPSVMCV passes scikit-learn's checks, and its tuning lowers the test error."""

import numpy as np
from helpers import counting
from sklearn.model_selection import train_test_split
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

import wpsvm_nb as w
from wpsvm_nb.datasets import load_wdbc


@parametrize_with_checks([counting(w.WPSVMCV(lams=[10, 100], shrinkages=[0, 0.5], cv=2, pis=5))])
def test_scikit_learn_estimator_checks(estimator, check):
    check(estimator)


def test_tuning_lowers_the_error_on_wdbc():
    def compute_error(reduction, seed):
        A, B, a, b = train_test_split(*load_wdbc(), test_size=0.5, random_state=seed)
        return 1 - make_pipeline(reduction, KNeighborsClassifier(3)).fit(A, a).score(B, b)

    models = w.WPSVMCV(2), w.WPSVM(2), w.WPSVM(2, shrinkage=0)
    tuned, default, unshrunk = (
        np.mean([compute_error(model, s) for s in range(6)]) for model in models
    )
    assert max(tuned, default) < 0.8 * unshrunk
