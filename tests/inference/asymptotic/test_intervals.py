"""Asymptotic standard errors against simulation."""

import numpy as np
import pandas as pd
import pytest
from inference_helpers import ESTIMATE_TABLES
from scipy.special import ndtr, ndtri
from scipy.stats import qmc

from wpsvm_nb import PSVM, WPSVM
from wpsvm_nb.datasets import MODELS, make_model


def fit_population(name, **params):
    """Return the fit to model `name` on a quadrature grid, with labels weighted by probability."""
    grid = ndtri(qmc.Sobol(2, seed=0).random(2**13))
    probability = ndtr(MODELS[name](*grid.T) / 0.2).round(6)
    y, weights = np.repeat([1, -1], len(grid)), np.r_[probability, 1 - probability]
    return WPSVM(2, **params).fit(np.r_[grid, grid], y, weights)


@pytest.mark.parametrize("name, lam, slopes", [("I", 20, 0.9), ("IV", "auto", 0.25)])
def test_interval_coverage_and_wald_test_level(name, lam, slopes):
    min_reported_fraction = {
        "slopes": slopes,
        "eigenvalues": 0.9,
        "loadings": 0.9,
    }  # most slopes of Model IV are zero
    params = {"lam": lam, "pis": np.arange(1, 8) / 8}
    population_fit = fit_population(name, **params)
    targets = {
        "slopes": np.c_[population_fit.intercept_, population_fit.coef_, np.zeros((7, 2))].ravel(),
        "eigenvalues": population_fit.eigenvalues_,
        "loadings": np.c_[population_fit.components_, np.zeros((2, 2))].ravel(),
    }
    z, pvalues = {table: [] for table in targets}, []
    for seed in range(150):
        X, y, _ = make_model(name, 1000, 4, 0.2, seed)
        results = WPSVM(2, **params).fit(X, y).inference(tests="wald")
        for table, target in targets.items():
            z[table] += list(
                (getattr(results, table).params - target) / getattr(results, table).bse
            )
        pvalues += list(results.predictor_tests.pvalue[2:])
    for table, values in z.items():
        reported = pd.Series(values).dropna()
        assert len(reported) > min_reported_fraction[table] * len(
            values
        )  # NaN must not inflate the coverage
        assert 0.925 < (reported.abs() < 1.96).mean() < 0.975
        central_coverage = (
            reported.abs() < 0.6745
        ).mean()  # nor wide intervals, except at zero slopes
        assert 0.4 < central_coverage < (0.6 if name == "I" else 0.7)
    assert 0.015 < np.mean(np.array(pvalues) < 0.05) < 0.085


def test_std_errors_with_sampling_weights_match_simulation():
    estimates = []
    for seed in range(150):
        X, y, _ = make_model("I", 1000, 3, random_state=seed)
        weights = np.exp(np.random.default_rng([seed, 1]).normal(0, 0.7, 1000))
        estimates.append(WPSVM(1, lam=20, pis=[0.4]).fit(X, y, weights).inference().slopes)
    simulated_std = np.std([slopes.params for slopes in estimates], axis=0)
    np.testing.assert_allclose(
        np.mean([slopes.bse for slopes in estimates], axis=0), simulated_std, rtol=0.2
    )


def test_std_errors_from_subsample_scale_with_sample_size():
    X, y, _ = make_model("I", 80_000, 3, random_state=0)
    large, small = (
        WPSVM(2, pis=[0.2, 0.5, 0.8]).fit(X[:n], y[:n]).inference() for n in (80_000, 16_000)
    )
    for table in ESTIMATE_TABLES:
        ratio = getattr(small, table).bse / getattr(large, table).bse
        assert ratio.median() == pytest.approx(np.sqrt(5), rel=0.15)


@pytest.mark.parametrize("cov_type", ["asymptotic", "bootstrap"])
def test_duplicate_rows_in_one_group_add_no_precision(cov_type):
    X, y, _ = make_model("I", 600, 3, random_state=0)
    copies, model = np.arange(600).repeat(4), WPSVM(1, lam=20, pis=3, loss="logistic")
    options = {"cov_type": cov_type, "n_resamples": 100, "random_state": 0}
    expected = model.fit(X, y).inference(**options).loadings.bse
    grouped = model.fit(X[copies], y[copies], groups=copies).inference(**options).loadings.bse
    np.testing.assert_allclose(grouped, expected, rtol=0.25)


def test_insignificant_or_tied_directions_have_no_std_errors(model_i_data):
    results = WPSVM(3).fit(*model_i_data).inference()
    assert results.eigenvalues.bse.isna().tolist() == [False, False, True]
    assert "noise" in results.loadings.reasons[3].iloc[0]

    # Two neighbouring quadrants give slopes at right angles, and of equal length by symmetry.
    X, noise = np.random.default_rng(0).normal(size=(2, 4000, 3))
    a, b, _ = (X + noise / 2).T
    results = PSVM(2).fit(X, np.sign(b) * (a < 0)).inference()
    assert (
        results.eigenvalues.reasons.str.contains("tied").all() and results.loadings.bse.isna().all()
    )
    assert (results.predictor_tests.pvalue < 0.001).tolist() == [True, True, False]


def test_direction_dominated_by_outliers_has_no_std_errors(model_i_data):
    X = model_i_data[0].copy()
    X[:2, 0] = 100 * model_i_data[1][:2]
    results = WPSVM(1, clip=None).fit(X, model_i_data[1]).inference()
    assert "outliers" in results.eigenvalues.reasons[1] and results.loadings.bse.isna().all()
