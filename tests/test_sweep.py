"""A sweep gives the same results as separate fits."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.base import clone
from sklearn.metrics import r2_score
from sklearn.model_selection import KFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from table_helpers import GRADES, N_ROWS, NUMERIC_COLUMNS, make_patient_table

import wpsvm_nb as w
from wpsvm_nb.datasets import make_model
from wpsvm_nb.reduction import principal_svm


@pytest.fixture
def data():
    return make_patient_table()


@pytest.fixture
def grade(data):
    return pd.cut(data.age + data.dose, [-np.inf, -0.6, 0.6, np.inf], labels=GRADES)


@pytest.fixture
def weights():
    return pd.Series(np.random.default_rng(1).uniform(0.2, 3, N_ROWS))


X, y, _ = make_model("IV", n=200, p=5, random_state=0)


LAMS = {"lam": np.geomspace(1, 1000, 12)}


def test_sweep_accepts_a_class_with_one_row(data, grade):
    y = np.r_[["rare"], grade[1:]]
    assert w.sweep(w.MSVM(), data[NUMERIC_COLUMNS], y, {"lam": [0.01]}).score.notna().all()


def test_weighted_sweep_accepts_a_scorer_without_sample_weight(data, weights):
    options = {"sample_weight": weights, "scoring": lambda model, X, y: 0.75}
    assert_allclose(
        w.sweep(w.WPSVM(1), data[NUMERIC_COLUMNS], data.y, {"lam": [10]}, **options).score, 0.75
    )


def test_reduction_score_matches_nearest_neighbor_r2():
    train, test = np.arange(144), np.arange(144, 200)
    table = w.sweep(w.WPSVM(2), X, y, {"lam": [3, 300]}, cv=[(train, test)])
    for row in table.itertuples():
        model = w.WPSVM(2, lam=row.lam).fit(X[train], y[train])
        means = KNeighborsRegressor(12).fit(model.transform(X[train]), y[train])
        errors = np.square(y[test] - means.predict(model.transform(X[test]))).sum()
        assert_allclose(row.score, 1 - errors / np.square(y[test] - y[train].mean()).sum())
        assert_allclose(row.eigenvalues, model.eigenvalues_, atol=1e-8)


@pytest.mark.parametrize("classifier", [w.WPSVMClassifier(), w.MSVM()], ids=repr)
def test_classifier_score_matches_cross_val_score(classifier):
    table = w.sweep(classifier, X, y, {"lam": [0.01, 30]}, cv=KFold(3))
    for row in table.itertuples():
        scores = cross_val_score(clone(classifier).set_params(lam=row.lam), X, y, cv=KFold(3))
        assert_allclose(row.score, scores.mean())


def test_callable_scorer_is_applied_to_a_reduction():
    def compute_r2(model, X, y):
        return r2_score(X[:, 0], model.transform(X)[:, 0])

    first = np.arange(100)
    score = w.sweep(w.PSVM(1), X, X[:, 0], {}, cv=[(first, first)], scoring=compute_r2).score[0]
    assert_allclose(score, compute_r2(w.PSVM(1).fit(X[:100], X[:100, 0]), X[:100], None))


def test_failed_setting_is_reported_in_its_row():
    table = w.sweep(w.WPSVM(), X, y, {"n_components": [1, 9, 2], "lam": [-1, 50]})
    failed = (table.lam < 0) | (table.n_components == 9)
    assert (table.score.isna() == failed).all() and (table.error.notna() == failed).all()
    assert "at most 5" in table.error.iloc[4]
    with pytest.raises(ValueError, match="no parameter 'lambda'"):
        w.sweep(w.WPSVM(), X, y, {"lambda": [1]})


def test_foreign_estimator_or_empty_grid_raises():
    with pytest.raises(ValueError, match="GridSearchCV"):
        w.sweep(make_pipeline(w.WPSVM(), KNeighborsClassifier()), X, y, {"wpsvm__lam": [1]})
    with pytest.raises(ValueError, match="grid is empty"):
        w.sweep(w.WPSVM(), X, y, [])


def test_formula_and_named_weights_match_explicit_columns():
    weights = np.random.default_rng(0).uniform(1, 3, len(y))
    data = pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "leak": y, "y": y, "share": weights})
    expected = w.sweep(w.WPSVM(2), X[:, :2], y, LAMS, sample_weight=weights).score
    for model, table in (
        (w.WPSVM(2, formula="y ~ a + b"), data),
        (w.WPSVM(2), data[["a", "b", "share"]]),
    ):
        assert_allclose(w.sweep(model, table, y, LAMS, sample_weight="share").score, expected)


@pytest.mark.parametrize("k", [1, 2])
def test_uninformative_weights_do_not_change_the_score(k):
    X, y, _ = w.datasets.make_model("IV", 2000, 5, random_state=0)
    few_light = np.where(np.arange(2000) < 3, 1e-3, 1.0)
    skewed = np.random.default_rng(0).lognormal(size=2000)
    unweighted, light, survey = (
        w.sweep(w.WPSVM(k), X, y, {"lam": [100]}, sample_weight=weights, cv=KFold(4)).score.item()
        for weights in (None, few_light, skewed)
    )
    assert light == pytest.approx(unweighted, abs=0.01) and survey == pytest.approx(
        unweighted, abs=0.06
    )


def test_sweep_over_n_components_solves_once(monkeypatch):
    solve_calls, solve = [], principal_svm.solve
    monkeypatch.setattr(
        principal_svm, "solve", lambda *a, **k: solve_calls.append(1) or solve(*a, **k)
    )
    table = w.sweep(w.WPSVM(pis=5), X, y, {"n_components": [1, 2, 3]}, n_jobs=1)
    assert len(solve_calls) == 1 and table["dimension"].tolist() == [1, 2, 3]


def test_metric_without_sample_weight_is_unweighted_with_warning():
    rng = np.random.default_rng(0)
    X, weights = rng.normal(size=(120, 3)), rng.uniform(1, 3, 120)
    y = X[:, 0] + rng.normal(size=120)
    train, test = np.arange(80), np.arange(80, 120)
    errors = abs(w.SIR(1).fit(X[train], y[train], weights[train]).predict(X[test]) - y[test])

    def compute_score(scoring):
        options = {"sample_weight": weights, "cv": [(train, test)], "scoring": scoring}
        return w.sweep(w.SIR(1), X, y, {"n_slices": [10]}, **options)["score"][0]

    with pytest.warns(UserWarning, match="does not take sample_weight"):
        assert compute_score("neg_max_error") == pytest.approx(-errors.max())
    expected = -np.average(errors, weights=weights[test])
    assert compute_score("neg_mean_absolute_error") == pytest.approx(expected)
