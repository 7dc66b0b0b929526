"""Predictions of the reductions, through the cross-fitted response link."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose
from scipy.special import expit
from sklearn.base import clone
from sklearn.datasets import load_diabetes, load_wine
from sklearn.linear_model import LogisticRegression, RidgeCV
from sklearn.metrics import log_loss
from sklearn.model_selection import GridSearchCV, ShuffleSplit, StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import wpsvm_nb as w


@pytest.mark.parametrize(
    "estimator",
    [
        w.WPSVM(),
        w.KernelWPSVM(),
        w.KernelWPSVM(metric="learned"),
        w.SIR(),
        w.SparseWPSVM(penalty=0.3),
    ],
    ids=repr,
)
def test_overfitted_directions_do_not_give_overconfident_predictions(estimator):
    rng = np.random.default_rng(0)
    X, X_new = rng.normal(size=(150, 45)), rng.normal(size=(2000, 45))
    model = clone(estimator).fit(X, np.arange(150) % 2)
    assert abs(np.corrcoef(model.transform(X)[:, 0], np.arange(150) % 2)[0, 1]) > 0.35
    assert log_loss(np.arange(2000) % 2, model.predict_proba(X_new)) < 1.1 * np.log(2)


def test_probabilities_are_accurate_with_many_duplicate_rows():
    rng = np.random.default_rng(0)
    X = rng.exponential(size=(3000, 6)) * (rng.random((3000, 6)) < 0.1)  # half are all zero
    true_probabilities = expit(2 * X[:, 0] - 2)
    model = w.WPSVM().fit(X[:1500], (rng.random(3000) < true_probabilities)[:1500])
    assert np.abs(model.predict_proba(X[1500:])[:, 1] - true_probabilities[1500:]).mean() < 0.03


@pytest.mark.parametrize("estimator", [w.WPSVM(), w.KernelWPSVM()], ids=repr)
def test_wdbc_log_loss_is_close_to_logistic_regression(estimator):
    X, y = w.datasets.load_wdbc()
    options = {"cv": StratifiedKFold(5, shuffle=True, random_state=0), "scoring": "neg_log_loss"}
    baseline = make_pipeline(StandardScaler(), LogisticRegression())
    loss, baseline_loss = (
        -cross_val_score(m, X, y, **options).mean() for m in (estimator, baseline)
    )
    assert loss < 1.2 * baseline_loss


@pytest.mark.parametrize("estimator", [w.PSVM(), w.KernelPSVM(), w.SparsePSVM(), w.SIR()], ids=repr)
def test_diabetes_error_is_close_to_ridge_regression(estimator):
    X, y = load_diabetes(return_X_y=True)
    cv, baseline = ShuffleSplit(3, test_size=0.3, random_state=0), RidgeCV(np.logspace(-3, 1, 9))
    loss, baseline_loss = (
        1 - cross_val_score(m, X, y, cv=cv).mean() for m in (estimator, baseline)
    )
    assert loss < 1.1 * baseline_loss and not hasattr(clone(estimator).fit(X, y), "predict_proba")


def test_response_link_is_fitted_lazily(monkeypatch):
    X, y = load_wine(return_X_y=True)
    with monkeypatch.context() as patch:
        patch.delattr("wpsvm_nb.reduction.training_data.fit_response_link")
        model = w.WPSVM(2).fit(X, y)
    assert model.score(X, y) > 0.97


@pytest.mark.parametrize("estimator", [w.WPSVM(), w.KernelWPSVM(), w.SparseWPSVM()], ids=repr)
def test_grouped_near_duplicates_do_not_give_overconfident_predictions(estimator):
    rng, groups, losses = np.random.default_rng(0), np.arange(400) % 40, []
    for _ in range(6):
        X = rng.normal(size=(40, 15))[groups] + 0.05 * rng.normal(size=(400, 15))
        model = clone(estimator).fit(X, groups % 2, groups=groups)
        X_new = rng.normal(size=(2000, 15))
        losses.append(log_loss(np.arange(2000) % 2, model.predict_proba(X_new)))
    assert np.mean(losses) < 1.2 * np.log(2)


def test_response_curve_matches_true_probability_and_observed_proportions():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(4000, 1))
    y = np.where(rng.random(4000) < expit(2 * X[:, 0]), "yes", "no")
    ax = w.plots.response(w.WPSVM().fit(X, y), X, y, ax=Figure().add_subplot())
    for line, tolerance in zip(ax.lines, [0.03, 0.06], strict=True):
        t, probability = line.get_data()
        assert_allclose(probability, expit(2 * (np.array(t) * X.std() + X.mean())), atol=tolerance)
    assert ax.get_ylabel() == "probability of yes"


@pytest.mark.parametrize("estimator", [w.WPSVM(), w.KernelWPSVM(), w.SIR(), w.Fourier()], ids=repr)
def test_cross_fitting_accepts_constant_training_fold(estimator):
    X, y = np.eye(6, 1), [1, 1, 0, 0, 0, 0]
    assert_allclose(clone(estimator).fit(X, y).predict_proba(X[1:])[:, 1], 0.3, atol=0.15)


@pytest.mark.parametrize(
    "model, max_ratio",
    [
        (w.WPSVM(), 1.06),
        (w.KernelWPSVM(), 1.06),
        (w.GradientWPSVM(1), 1.1),
        (w.WPSVMClassifier(), 1.1),
    ],
    ids=repr,
)
def test_null_high_cardinality_factor_adds_little_log_loss(model, max_ratio):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(3600, 4))).add_prefix("x")
    y = X.x0 + X.x1 - X.x2 > rng.logistic(size=3600)
    X["postcode"] = pd.Categorical(np.arange(3600) % 100)
    oracle = LogisticRegression().fit(X.iloc[:600, :4], y[:600]).predict_proba(X.iloc[600:, :4])
    loss = clone(model).fit(X[:600], y[:600]).predict_proba(X[600:])
    assert log_loss(y[600:], loss) < max_ratio * log_loss(y[600:], oracle)


def make_zero_inflated(n, rng):
    """Return X (n, 5), a zero-inflated response, and its mean, log-linear in two columns."""
    X = rng.normal(size=(n, 5))
    mean = 0.2 * np.exp(0.5 * X[:, 0] + 0.3 * X[:, 1])
    return X, rng.poisson(mean) * rng.gamma(2, 0.5, n), mean


@pytest.mark.parametrize("estimator", [w.PSVM, w.SparsePSVM, w.KernelPSVM])
@pytest.mark.parametrize("sign", [1, -1])
def test_zero_inflated_response_is_predicted(estimator, sign):
    rng = np.random.default_rng(0)
    (X, y, _), (X_new, _, mean) = make_zero_inflated(4000, rng), make_zero_inflated(4000, rng)
    model = estimator().fit(X, sign * y)
    assert np.mean((model.predict(X_new) - sign * mean) ** 2) < 0.35 * mean.var()
    assert "balanced" in model.decisions_.reason["n_cuts"]


@pytest.mark.parametrize("weighted", [False, True])
def test_low_noise_linear_response_reaches_noise_level(weighted):
    rng = np.random.default_rng(0)
    X = rng.lognormal(0, 1.5, (3000, 6))
    y = X @ rng.uniform(0.2, 1, 6) + 0.3 * rng.normal(size=3000)
    weights = rng.uniform(0.5, 2, 1000) if weighted else None
    model = w.PSVM().fit(X[:1000], y[:1000], weights)
    assert np.mean((model.predict(X[1000:]) - y[1000:]) ** 2) < 1.1 * 0.3**2
    refitted = w.PSVM(**model.decisions_["value"]).fit(X[:1000], y[:1000], weights)
    assert refitted.loss == "quantile"
    np.testing.assert_allclose(refitted.components_, model.components_)
    for sliced_model in w.PSVM(loss="hinge"), w.PSVM(candidate="raw"):
        assert np.isfinite(sliced_model.fit(X, y).cuts_).all()


@pytest.mark.parametrize("estimator", [w.PSVM, w.SparsePSVM, w.KernelPSVM, w.GradientPSVM, w.SIR])
@pytest.mark.parametrize("sign", [1, -1])
def test_predictions_and_band_have_the_sign_of_the_response(estimator, sign):
    rng = np.random.default_rng(0)
    X, X_new = rng.normal(size=(200, 3)), 2 * rng.normal(size=(500, 3))
    balance = np.maximum(X[:, 0] + 0.5 * rng.normal(size=200), 0)
    model = estimator(1).fit(X, sign * balance)
    assert (sign * model.predict(X_new)).min() >= 0
    assert np.abs(sign * model.predict(X) - np.maximum(X[:, 0], 0)).mean() < 0.15
    curve = model.response_.compute_curve(model.transform(X_new), 0, alpha=0.05)
    assert (sign * np.array([curve.low, curve.mean, curve.high])).min() >= 0


@pytest.mark.parametrize(("intercept", "min_x"), [(10, -4), (-1, -10)])
def test_exact_line_is_extrapolated_beyond_the_range_of_the_response(intercept, min_x):
    X, X_new = np.linspace(0, 1, 100)[:, None], np.linspace(min_x, 10, 30)[:, None]
    model = w.PSVM().fit(X, intercept + 2 * X[:, 0])
    assert_allclose(model.predict(X_new), intercept + 2 * X_new[:, 0], atol=0.01)


@pytest.mark.parametrize(
    ("estimator", "correlation"), [(w.WPSVM, 0), (w.GradientWPSVM, 0), (w.StructuredMSVM, 0.9)]
)
def test_nearly_separable_classes_have_the_log_loss_of_tuned_ridge(estimator, correlation):
    rng, columns = np.random.default_rng(10), np.arange(16)
    y = np.arange(2120) % 8
    X = 1.25 * rng.normal(size=(8, 16))[y] + rng.normal(size=(len(y), 16))
    X = X @ np.linalg.cholesky(correlation ** np.abs(columns - columns[:, None])).T
    X, X_new, y, y_new = X[:120], X[120:], y[:120], y[120:]
    grid = {"alpha": np.logspace(-3, 1, 5)}
    ridge = GridSearchCV(LogisticRegression(max_iter=500), grid, scoring="neg_log_loss")
    expected = log_loss(
        y_new, make_pipeline(StandardScaler(), ridge).fit(X, y).predict_proba(X_new)
    )
    assert log_loss(y_new, estimator().fit(X, y).predict_proba(X_new)) < 1.15 * expected
