"""The gradient estimators and the learned metric: accuracy, invariances and edge cases."""

import pickle

import numpy as np
import pytest
from helpers import align_signs, counting, refits
from scipy.stats import ortho_group
from sklearn.base import clone
from sklearn.datasets import load_wine
from sklearn.metrics import log_loss
from sklearn.utils.estimator_checks import parametrize_with_checks

from wpsvm_nb import GradientPSVM, GradientWPSVM, KernelPSVM, KernelWPSVM
from wpsvm_nb.datasets import load_nhanes, make_model
from wpsvm_nb.metrics import frobenius_distance, hotelling_t2

X, y, B = make_model("IV", 200, 4, random_state=0)
X_NEW = make_model("IV", 50, 4, random_state=1)[0]
MODELS = [GradientWPSVM(2), GradientWPSVM(), KernelWPSVM(2, metric="learned")]


def assert_close(actual, expected):
    """Assert equality to an absolute tolerance of 1e-4."""
    np.testing.assert_allclose(actual, expected, atol=1e-4)


@parametrize_with_checks(
    [
        counting(GradientWPSVM(n_rounds=1, pis=1)),
        counting(GradientPSVM(1, n_rounds=1, n_cuts=2)),
        counting(KernelWPSVM(metric="learned", pis=3)),
    ]
)
def test_scikit_learn_compatibility(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    ("name", "published"),
    [("I", 0.695), ("II", 0.896), ("III", 0.688), ("IV", 0.469), ("V", 0.273)],
)
def test_distance_on_rotated_predictors_is_below_published_best(name, published):
    distances = []
    for seed in range(4):
        X, y, B = make_model(name, random_state=seed)
        Q = ortho_group.rvs(10, random_state=seed)
        distances.append(frobenius_distance(GradientWPSVM(2).fit(X @ Q, y).components_, B @ Q))
    assert np.mean(distances) < published


@pytest.mark.parametrize(("name", "target"), [("IV", 366), ("V", 488)])
def test_learned_metric_separates_new_rows(name, target):
    (X, y, _), (X_new, y_new, _) = (make_model(name, random_state=seed) for seed in (0, 1))
    assert hotelling_t2(KernelWPSVM(2, metric="learned").fit(X, y).transform(X_new), y_new) > target


@pytest.mark.parametrize("k", [0, 1, 2, 3])
def test_dimension_of_spherical_boundary(k):
    dimensions = []
    for seed in range(5):
        *columns, noise = np.random.default_rng(seed).normal(size=(7, 500))
        X = np.column_stack(columns)
        latent = np.linalg.norm(X[:, :k], axis=1) + 0.2 * noise
        dimensions.append(GradientWPSVM().fit(X, latent > np.median(latent)).n_components_)
    assert dimensions.count(max(k, 1)) >= 4


def test_marginal_likelihood_selects_sparse_or_dense_prior():
    X, y, _ = make_model("V", random_state=0)
    assert GradientWPSVM(2).fit(X, y).prior_df_ == 0.5
    assert GradientWPSVM(2).fit(X @ ortho_group.rvs(10, random_state=0), y).prior_df_ == 4


@pytest.mark.parametrize("model", MODELS, ids=repr)
@pytest.mark.parametrize("rows", [X, np.round(X)], ids=["real", "rounded"])
def test_fit_is_invariant_to_order_units_labels_and_frequency_weights(model, rows):
    rng = np.random.default_rng(0)
    counts = rng.integers(0, 4, len(X))
    expected = counting(model).fit(rows, y, counts).transform(X_NEW)
    order, units = rng.permutation(np.repeat(np.arange(len(X)), counts)), [1e-6, 1, 30, 1e8]
    other = counting(model).fit((rows[order] + 5) * units, np.where(y > 0, "a", "b")[order])
    actual = pickle.loads(pickle.dumps(other)).transform((X_NEW + 5) * units)
    assert_close(align_signs(actual, expected), expected)


def test_subsample_keeps_rare_class_and_is_invariant_to_order():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(7000, 4))
    y, counts = np.hypot(X[:, 0], X[:, 1]) + rng.normal(0, 0.2, len(X)) > 3.1, 1 + (X[:, 2] > 1)
    model, order = counting(GradientWPSVM()).fit(X, y, counts), rng.permutation(counts.sum())
    assert y.mean() < 0.015 and frobenius_distance(model.components_, B) < 0.15
    repeated = counting(GradientWPSVM()).fit(
        np.repeat(X, counts, 0)[order], ~np.repeat(y, counts)[order]
    )
    expected = model.components_.T  # exchanging the classes reverses a direction with a trend
    assert_close(align_signs(repeated.components_.T, expected), expected)


def test_fit_is_invariant_to_constant_and_collinear_columns():
    def add_redundant_columns(X):
        return np.column_stack([np.ones(len(X)), X, X[:, 0], X[:, 1] - X[:, 2]])

    expected = GradientWPSVM().fit(X, y).transform(X_NEW)
    assert_close(
        GradientWPSVM().fit(add_redundant_columns(X), y).transform(add_redundant_columns(X_NEW)),
        expected,
    )


@pytest.mark.parametrize(
    ("model", "response", "settings"),
    [
        (KernelWPSVM(2, metric="learned"), y, {"lam": 5, "pis": 7}),
        (KernelWPSVM(2, metric="learned"), y, {"loss": "logistic", "candidate": "raw"}),
        (KernelWPSVM(2), y, {"metric": "learned"}),
        (KernelPSVM(2, metric="learned"), np.hypot(*X.T[:2]), {"lam": 5, "n_cuts": 7}),
        (GradientWPSVM(2), y, {"lam": 5, "pis": 7}),
    ],
)
def test_cached_refit_equals_fresh_fit(model, response, settings):
    refit = refits(model, X, response)
    refit()
    fresh = clone(model).set_params(**settings).fit(X, response)
    assert_close(refit(**settings).transform(X_NEW), fresh.transform(X_NEW))


def test_cached_refit_equals_fresh_fit_when_merged_rows_change():
    rows, response = X > 0, np.hypot(*X.T[:2]) + X[:, 0]
    refit = refits(KernelPSVM(1, n_cuts=3), rows, response)
    for loss in ("hinge", "quantile", "hinge"):
        fresh = KernelPSVM(1, n_cuts=3, loss=loss).fit(rows, response)
        assert_close(refit(loss=loss).transform(rows), fresh.transform(rows))


EDGE_CASES = {
    "two rows": (X[:2], [0, 1]),
    "one column": (X[:, :1], y),
    "one positive": (X, np.arange(len(X)) == 0),
    "separable": (X, X[:, 0] > 0),
    "binary": (X > 0, y),
    "wide": (np.random.default_rng(0).normal(size=(20, 60)), y[:20]),
    "outlier": (np.vstack([X[1:], 1e9 * X[0]]), np.roll(y, -1)),
}


@pytest.mark.parametrize("model", MODELS[1:], ids=repr)
@pytest.mark.parametrize("name", EDGE_CASES)
def test_edge_cases_give_finite_predictors(model, name):
    predictors = clone(model).set_params(n_components="auto").fit_transform(*EDGE_CASES[name])
    assert np.isfinite(predictors).all() and predictors.std(axis=0).all()


@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_wide_data_are_fitted_in_the_row_space(model):
    rng = np.random.default_rng(0)
    factors, counts = rng.normal(size=(300, 3)), rng.integers(1, 3, 60)
    rows = factors @ rng.normal(size=(3, 1500)) + rng.normal(size=(300, 1500))
    labels = factors[:, 0] > 0
    predictors = counting(model).fit(rows[:60], labels[:60], counts).transform(rows[60:])
    assert abs(np.corrcoef(predictors[:, 0], labels[60:])[0, 1]) > 0.7
    order = rng.permutation(np.repeat(np.arange(60), counts))
    assert_close(counting(model).fit(rows[order], labels[order]).transform(rows[60:]), predictors)


def test_unrefined_directions_are_linearly_independent():
    X, y, B = make_model("IV", 300, 9, random_state=0)
    components = GradientWPSVM(9).fit(X, y).components_
    assert np.linalg.matrix_rank(components) == 9 and frobenius_distance(components[:2], B) < 0.5


@pytest.mark.parametrize(
    ("model", "rows", "message"),
    [
        (GradientWPSVM(5), X, "at most 4"),
        (counting(GradientWPSVM()), np.tile(X, (6, 251)), "at most 1000 columns"),
        (counting(KernelWPSVM(metric="learned")), np.tile(X, (6, 251)), "at most 1000 columns"),
        (KernelWPSVM(metric="learned", standardize=False), X, "standardised columns"),
    ],
)
def test_invalid_input_raises_and_leaves_estimator_unfitted(model, rows, message):
    with pytest.raises(ValueError, match=message):
        model.fit(rows, np.resize(y, len(rows)))
    assert not [name for name in vars(model) if name.endswith("_")]


RESPONSES = {
    "two classes": (GradientWPSVM, y),
    "four classes": (GradientWPSVM, 2 * (X[:, 0] > 0) + (abs(X[:, 1]) > 0.7)),
    "continuous": (GradientPSVM, X[:, 0] ** 2 + X[:, 1] + 0.3 * np.cos(np.arange(len(X)))),
}


def predict_response(model, rows):
    """Return the probabilities of a classifier, or the predictions of a regressor."""
    return getattr(model, "predict_proba", model.predict)(rows)


@pytest.mark.parametrize("name", RESPONSES)
@pytest.mark.parametrize(
    "mixing", [np.eye(4), ortho_group.rvs(4, random_state=0)], ids=["", "mixed"]
)
def test_decisions_as_parameters_reproduce_the_fit(name, mixing):
    estimator, response = RESPONSES[name]
    model = estimator().fit(X @ mixing, response)
    assert frobenius_distance(model.components_, B @ mixing) < 0.3
    refitted = clone(model).set_params(**model.decisions_["value"]).fit(X @ mixing, response)
    assert refitted.decisions_.empty and {"n_components", "prior_df"} < set(model.decisions_.index)
    np.testing.assert_allclose(refitted.components_, model.components_, atol=1e-9)


@pytest.mark.parametrize("name", RESPONSES)
def test_components_are_scaled_eigenvectors(name):
    estimator, response = RESPONSES[name]
    model = estimator(2).fit(X * [1, 10, 100, 1000], response)
    standardized = model.components_ * X.std(axis=0) * [1, 10, 100, 1000]
    gram = standardized @ standardized.T
    assert_close(gram / gram[0, 0], np.diag(model.eigenvalues_[:2] / model.eigenvalues_[0]))
    assert np.isclose(model.eigenvalues_.sum(), 1) and model.eigenvalues_[2] < 1e-4


@pytest.mark.parametrize("name", RESPONSES)
def test_fit_is_invariant_to_order_labels_and_sampling_weight_scale(name):
    estimator, response = RESPONSES[name]
    rng = np.random.default_rng(0)
    weights, order = rng.uniform(0.5, 2, len(X)), rng.permutation(len(X))
    is_continuous = estimator is GradientPSVM
    renamed = 1e4 * response + 7 if is_continuous else np.array(list("cdab"))[response.clip(0)]
    model = estimator().fit(X, response, weights)
    other = estimator().fit(X[order], renamed[order], 1e3 * weights[order])
    assert_close(other.transform(X_NEW), model.transform(X_NEW))
    if is_continuous:
        assert_close((other.predict(X_NEW) - 7) / 1e4, model.predict(X_NEW))
    else:
        assert_close(np.sort(other.predict_proba(X_NEW)), np.sort(model.predict_proba(X_NEW)))


def test_sampling_weights_determine_the_target_population():
    rng = np.random.default_rng(0)
    X, in_first_half = rng.normal(size=(600, 4)), np.arange(600) < 300
    y = np.where(in_first_half, X[:, 0], X[:, 1]) ** 2 + 0.3 * rng.normal(size=600)
    model = GradientPSVM(1).fit(X, y, np.where(in_first_half, 1, 100))
    assert frobenius_distance(model.components_, np.eye(4)[[1]]) < 0.15


def test_scale_direction_is_recovered():
    rng = np.random.default_rng(0)
    X = rng.exponential(size=(600, 6))
    model = GradientPSVM().fit(X, X[:, 0] + np.exp(-X[:, 1]) * rng.normal(size=600))
    assert model.n_components_ == 2 and frobenius_distance(model.components_, np.eye(2, 6)) < 0.3
    assert not hasattr(model, "predict_proba") and len(model.cuts_) == 6


def test_many_small_classes_are_separated():
    rng = np.random.default_rng(0)
    labels = np.repeat(np.arange(26), np.resize([1, 2, 5, 9], 26))
    X = rng.normal(size=(len(labels), 6))
    X[:, :2] += 4 * np.column_stack(divmod(labels, 5))
    model = GradientWPSVM().fit(X, labels)
    assert model.n_components_ == 2 and model.pis_.shape == model.gap_.shape == (26, 1)
    assert model.transform(X).var(axis=0).sum() > 1 and model.score(X, labels) > 0.8
    assert frobenius_distance(model.components_ * X.std(axis=0), np.eye(2, 6)) < 0.3


def test_wine_gets_two_directions_despite_nonlinear_separation():
    X, y = load_wine(return_X_y=True)
    model = GradientWPSVM().fit(X[::2], y[::2])
    assert model.n_components_ == 2 and log_loss(y[1::2], model.predict_proba(X[1::2])) < 0.15


@pytest.mark.parametrize("estimator", [GradientWPSVM, GradientPSVM])
def test_overfitted_directions_do_not_give_overconfident_predictions(estimator):
    rng = np.random.default_rng(0)
    X, X_new, y = rng.normal(size=(100, 50)), rng.normal(size=(500, 50)), np.arange(100) % 2
    model = estimator().fit(X, y)
    assert abs(np.corrcoef(model.transform(X)[:, 0], y)[0, 1]) > 0.5
    assert np.sqrt(np.mean((predict_response(model, X_new) - 0.5) ** 2)) < 0.15


@pytest.mark.parametrize("estimator", [GradientWPSVM, GradientPSVM])
@pytest.mark.parametrize("name", EDGE_CASES)
def test_edge_cases_give_finite_predictions(estimator, name):
    rows, response = EDGE_CASES[name]
    assert np.isfinite(predict_response(estimator(n_rounds=1).fit(rows, 1 * response), rows)).all()


def test_grouped_near_duplicates_give_no_spurious_signal():
    rng = np.random.default_rng(0)
    groups = np.arange(400) % 80
    X = rng.normal(size=(80, 8))[groups] + 0.05 * rng.normal(size=(400, 8))
    model = GradientWPSVM().fit(X, groups % 2, groups=groups)
    assert model.n_components_ == 1
    assert model.predict_proba(rng.normal(size=(500, 8)))[:, 1].std() < 0.15


def test_second_direction_of_model_two_is_recovered_among_thirty_columns():
    distances = []
    for seed in range(6):
        X, y, B = make_model("II", p=30, random_state=seed)
        Q = ortho_group.rvs(30, random_state=seed)
        distances.append(frobenius_distance(GradientWPSVM(2).fit(X @ Q, y).components_, B @ Q))
    assert np.mean(distances) < 1.15  # a second direction at random gives 1.4


def test_survey_weighted_risks_are_calibrated_by_factor_level():
    people = load_nhanes()
    model = GradientWPSVM(formula="y ~ agecat + RIAGENDR + race")
    risk = model.fit(people, sample_weight="WTMEC2YR").predict_proba(people)[:, 1]
    errors = (people.y - risk) * people.WTMEC2YR
    by_age = errors.groupby(people.agecat).sum() / people.WTMEC2YR.groupby(people.agecat).sum()
    assert by_age.abs().max() < 0.01


def test_u_shaped_risk_is_recovered_among_zero_inflated_columns():
    rng, correlations = np.random.default_rng(0), []
    for _ in range(3):
        X = rng.lognormal(size=(1000, 50)) * (rng.random((1000, 50)) < 0.2)
        index = (X[:, 7] - X[:, 21]) / (X[:, 7] - X[:, 21]).std()
        model = GradientWPSVM(1).fit(X, 1.5 * index**2 - 1.5 > rng.logistic(size=1000))
        correlations.append(abs(np.corrcoef(model.transform(X)[:, 0], index)[0, 1]))
    assert np.median(correlations) > 0.8
