"""scikit-learn's cross-validation, selectors and calibrator accept the estimators."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.datasets import load_iris
from sklearn.feature_selection import RFE, SelectFromModel
from sklearn.model_selection import KFold, StratifiedKFold, cross_val_score

import wpsvm_nb as w

ROW_COUNT = 300


def make_dataset(class_count=2):
    """Return X with missing values and factors, and a y that depends on `dose` and `site` only.

    y is continuous if `class_count` is None.
    """
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(ROW_COUNT, 2)), columns=["noise", "dose"])
    X.insert(0, "batch", rng.choice(list("pqr"), ROW_COUNT))
    X["site"] = rng.choice(list("abc"), ROW_COUNT)
    y = 2 * X["dose"] + 4 * (X["site"] == "c") + rng.logistic(size=ROW_COUNT)
    X.loc[::10, "noise"] = np.nan
    return X, y if class_count is None else pd.qcut(y, class_count, labels=False).astype(str)


@pytest.mark.parametrize("estimator", [w.SIR(2), w.SAVE(2)], ids=repr)
@pytest.mark.parametrize("dtype", [int, str])
def test_cross_validation_stratifies_labels(estimator, dtype):
    X, y = load_iris(return_X_y=True)
    scores = cross_val_score(estimator, X, y.astype(dtype), cv=3)
    assert_allclose(scores, cross_val_score(estimator, X, y.astype(dtype), cv=StratifiedKFold(3)))
    assert scores.min() > 0.8


@pytest.mark.parametrize("scoring", [None, "r2"])
def test_cross_validation_does_not_stratify_continuous_response(scoring):
    X, y = make_dataset(None)
    expected = [
        w.SIR(1).fit(X.iloc[train], y[train]).score(X.iloc[test], y[test])
        for train, test in KFold(3).split(X)
    ]
    assert_allclose(cross_val_score(w.SIR(1), X, y, cv=3, scoring=scoring), expected)


@pytest.mark.parametrize(
    "estimator, class_count",
    [
        (w.WPSVM(1), 2),
        (w.WPSVM(1), 3),
        (w.PSVM(1), None),
        (w.SIR(1), None),
        (w.GradientWPSVM(1), 2),
        (w.WPSVMClassifier(lam=10, pis=5), 3),
    ],
    ids=repr,
)
def test_selectors_keep_informative_columns(estimator, class_count):
    X, y = make_dataset(class_count)
    for selector in RFE(estimator), SelectFromModel(estimator, threshold="median"):
        assert selector.fit(X, y).get_feature_names_out().tolist() == ["dose", "site"]
        assert selector.transform(X).shape == (ROW_COUNT, 2)


def test_kernel_importances_select_informative_columns():
    selector = RFE(w.KernelWPSVM(1, pis=5), importance_getter="feature_importances_")
    assert selector.fit(*make_dataset()).get_feature_names_out().tolist() == ["dose", "site"]


def test_feature_importances_are_invariant_to_units():
    X, y = make_dataset(None)
    expected = w.SIR(2).fit(X, y).feature_importances_
    assert_allclose(w.SIR(2).fit(X.assign(dose=1e6 * X["dose"]), y).feature_importances_, expected)


def test_coef_has_slope_of_each_numeric_column():
    model = w.WPSVM(1).fit(*make_dataset())
    slopes = pd.DataFrame(model.boundary_coef_, columns=model.design_.columns)
    assert_array_equal(model.coef_[:, 1:3], slopes[["noise", "dose"]])
    assert_array_equal(abs(model.coef_[:, 3]), slopes.filter(like="site").abs().max(axis=1))


@pytest.mark.parametrize(
    "estimator, class_count, ensemble",
    [(w.SIR(1), 2, True), (w.SIR(1), 2, False), (w.SIR(1), 3, True), (w.WPSVM(1), 3, False)],
    ids=repr,
)
def test_calibrator_preserves_accuracy(estimator, class_count, ensemble):
    X, y = make_dataset(class_count)
    calibrated = CalibratedClassifierCV(estimator, cv=3, ensemble=ensemble).fit(X, y)
    expected = clone(estimator).fit(X, y).score(X, y)
    assert calibrated.score(X, y) == pytest.approx(expected, abs=0.05)


@pytest.mark.parametrize("estimator, class_count", [(w.WPSVM(1), 2), (w.SIR(1), None)], ids=repr)
def test_score_ignores_missing_response_with_zero_weight(estimator, class_count):
    X, y = make_dataset(class_count)
    is_observed = X["dose"] > -1
    incomplete_y, weights = y.where(is_observed), is_observed.astype(float)
    model = clone(estimator).fit(X, incomplete_y, weights)
    expected = model.score(X[is_observed], y[is_observed])
    assert model.score(X, incomplete_y, weights) == pytest.approx(expected)
    with pytest.raises(ValueError, match="y is missing"):
        model.score(X, incomplete_y)
