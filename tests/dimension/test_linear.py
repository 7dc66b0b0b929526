"""The dimension rules of the linear estimators: accuracy, invariance and edge cases."""

import re
import tracemalloc

import numpy as np
import pytest
from helpers import counting
from scipy.special import expit

from wpsvm_nb import PSVM, WPSVM
from wpsvm_nb.datasets import MODELS, make_model


def sample_model(name, k, n, p, rng):
    """Return X (n, p) and y from the published model `name`, with X₂ replaced by X₁ if k is 1."""
    X = rng.normal(size=(n, p))
    return X, MODELS[name](X[:, 0], X[:, k - 1]) + 0.2 * rng.normal(size=n) > 0


@pytest.mark.parametrize("rule, min_accuracy", [("auto", 0.88), ("bic", 0.6)])
def test_accuracy_on_six_simulated_models(rule, min_accuracy):
    rng = np.random.default_rng(0)
    is_correct = [
        WPSVM(rule).fit(*sample_model(name, k, 500, 10, rng)).n_components_ == k
        for name in ("I", "II", "III")
        for k in (1, 2)
        for _ in range(20)
    ]
    assert np.mean(is_correct) >= min_accuracy


def test_auto_selects_three_directions():
    rng = np.random.default_rng(0)
    dimensions = []
    for X in rng.normal(size=(10, 15_000, 5)):
        a, b, c = X.T[:3]
        y = rng.random(len(X)) < expit(5 * (a + a * b / 2 + (a * a - 1) * c / 2))
        dimensions.append(WPSVM().fit(X, y).n_components_)
    assert dimensions.count(3) >= 8


@pytest.mark.parametrize("n", [300, 9000])
def test_dimension_is_invariant_to_order_labels_units_and_duplicates(n):
    rng = np.random.default_rng(n)
    X, y = sample_model("II", 2, n, 5, rng)
    counts, shuffle = rng.integers(1, 3, n), rng.permutation(n)
    rows = rng.permutation(np.repeat(np.arange(n), counts))
    equivalent_inputs = [
        (X, y, counts),
        (X[shuffle], y[shuffle], counts[shuffle]),
        (X * [1e-4, 1, 1e5, -3, 1] + 7, ~y, counts),
        (X[rows], y[rows], None),
    ]
    first, *others = (
        counting(WPSVM()).fit(*data).inference().dimension_tests for data in equivalent_inputs
    )
    for table in others:
        np.testing.assert_allclose(table.statistic, first.statistic, rtol=1e-4)
    assert len({counting(WPSVM("bic")).fit(*data).n_components_ for data in equivalent_inputs}) == 1


def make_edge_case(kind, rng):
    """Return X and binary y for the edge case `kind`; at most column 0 is informative."""
    n, p = {"wide": (40, 100), "p near n": (60, 50), "tiny": (6, 2)}.get(kind, (1500, 6))
    X = rng.normal(size=(n, p))
    if kind == "binary columns":
        X = np.sign(X)
    if kind == "rare category":
        X[:, 1] = np.arange(n) < 3
    noise = rng.logistic(size=n)
    latent = {"separable": X[:, 0], "noise": noise}.get(kind, 3 * X[:, 0] + noise)
    return X, latent > np.quantile(latent, 0.97 if kind == "rare class" else 0.5)


EDGE_CASES = [
    "wide",
    "p near n",
    "tiny",
    "binary columns",
    "rare category",
    "separable",
    "noise",
    "rare class",
]


@pytest.mark.parametrize("kind", EDGE_CASES)
def test_auto_selects_one_direction_in_edge_cases(kind):
    rng = np.random.default_rng(0)
    data = [make_edge_case(kind, rng) for _ in range(10)]
    assert [WPSVM().fit(X, y).n_components_ for X, y in data].count(1) >= 8
    if kind in ("binary columns", "rare category", "separable", "rare class"):
        model = WPSVM("bic").fit(*data[0])
        assert np.abs(model.components_[0] * model.features_.scale).argmax() == 0


@pytest.mark.parametrize("kind", EDGE_CASES)
def test_bic_maximizes_criterion_at_reported_rho_in_edge_cases(kind):
    """This checks the formula, not the accuracy: "bic" overestimates on several of these cases."""
    X, y = make_edge_case(kind, np.random.default_rng(0))
    model = WPSVM("bic").fit(X, y)
    reported = re.search(r"ρ = ([0-9.]+)", model.decisions_.loc["n_components", "reason"])
    grid = np.geomspace(0.01, 0.1, 11)
    rho = grid[np.abs(grid - float(reported[1])).argmin()]
    assert float(reported[1]) == pytest.approx(rho, rel=0.05)
    penalty = rho * np.log(len(y)) / np.sqrt(len(y)) * model.eigenvalues_[0]
    assert model.n_components_ == np.cumsum(model.eigenvalues_ - penalty).argmax() + 1


@pytest.mark.parametrize(
    "settings", [{"shrinkage": 0.3}, {"candidate": "raw"}, {"loss": "logistic"}]
)
def test_nondefault_settings_select_two_directions(settings):
    X, y, _ = make_model("I", 2000, random_state=0)
    assert [WPSVM(rule, **settings).fit(X, y).n_components_ for rule in ("auto", "bic")] == [2, 2]


@pytest.mark.parametrize("loss", ["hinge", "quantile", "asymmetric_least_squares"])
def test_dimension_of_continuous_response(loss):
    rng = np.random.default_rng(0)
    X, noise = rng.normal(size=(2000, 5)), rng.normal(size=2000)
    responses = X[:, 0] + noise, X[:, 0] + np.exp(X[:, 1] / 2) * noise
    assert [PSVM(loss=loss).fit(X, y).n_components_ for y in responses] == [1, 2]
    assert PSVM("bic", loss=loss).fit(X, responses[1]).n_components_ == 2


def test_one_column_or_one_boundary_gives_one_direction():
    X, y, _ = make_model("I", random_state=0)
    for model in (WPSVM().fit(X[:, :1], y), WPSVM(pis=1).fit(X, y)):
        assert model.n_components_ == 1 and model.inference(tests="wald").dimension_tests.empty
        assert "Not reported" not in str(model.summary())


def test_summary_peak_memory_is_bounded():
    X, y, _ = make_model("I", 200_000, random_state=0)
    model = WPSVM().fit(X, y)
    tracemalloc.start()
    model.inference().summary()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert model.n_components_ == 2 and peak < len(model.pis_) * X.nbytes / 4


@pytest.mark.parametrize("k", [1, 2])
def test_search_selects_true_dimension_on_large_skewed_data(k):
    rng = np.random.default_rng(0)
    X = rng.gamma(2, size=(4000, 20)) - 2
    log_odds = X[:, 0] - X[:, 1] + (k - 1) * X[:, 0] * X[:, 2]
    model = WPSVM().fit(X, log_odds > rng.logistic(size=4000))
    assert model.n_components_ == k
    assert "index model" in model.decisions_.loc["n_components", "reason"]
