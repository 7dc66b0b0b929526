"""Tests and intervals under stratified sampling, against linearisation written out by hand."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from wpsvm_nb import WPSVM
from wpsvm_nb.data import read_sample
from wpsvm_nb.data.survey import Strata
from wpsvm_nb.datasets import load_nhanes
from wpsvm_nb.inference.asymptotic.bootstrap import _draw_bootstrap_weights
from wpsvm_nb.inference.asymptotic.influence import Influence, InfluenceBlocks
from wpsvm_nb.inference.asymptotic.solved_grid import SolvedGrid, subsample_grid
from wpsvm_nb.inference.estimates import accumulate_covariance
from wpsvm_nb.inference.score.moderation import compute_tail_df
from wpsvm_nb.inference.score.statistics import run_omitted_variable_tests
from wpsvm_nb.multi_index.fitting import fit_null_model
from wpsvm_nb.multi_index.likelihood import Jacobian
from wpsvm_nb.multi_index.sandwich import (
    accumulate_score_sums,
    make_likelihood_and_design,
    make_sampling_design,
)


def make_survey(n, has_groups):
    """Return X, y, weights, groups and strata; zero weights empty some clusters."""
    rng = np.random.default_rng(0)
    strata, clusters = rng.integers(4, size=n), rng.integers(6, size=n)
    X = rng.normal(size=(n, 2)) + np.outer(strata - 1.5, [1, 0])
    y = X[:, 1] + 2 * (strata % 2) - 1 > rng.logistic(size=n)
    weights = rng.uniform(1, 3, n) * (clusters >= strata)
    return X, y, weights, clusters if has_groups else None, strata


def compute_survey_variance(values, row_mask, groups, strata):
    """Return Σ n_h cov(unit totals) of `values` (q, m), which belong to the rows in `row_mask`."""
    padded = np.zeros((len(strata), len(values)))
    padded[row_mask] = values.T
    units = np.arange(len(strata)) if groups is None else groups
    totals = pd.DataFrame(padded).groupby([strata, units]).sum()
    return sum(len(part) * part.cov().to_numpy() for _, part in totals.groupby(level=0))


def fit_grid(survey):
    """Return the `Sample` of `survey`, and its `SolvedGrid`."""
    model = WPSVM(1, lam=10, pis=9, loss="logistic").fit(*survey)
    sample, nu = read_sample(*survey), model.problem_.weights
    design = make_sampling_design(sample)
    return sample, SolvedGrid(model.problem_, model.solution_.primal, nu, nu, design)


@pytest.mark.parametrize("has_groups", [False, True])
def test_score_variance_matches_linearisation(has_groups):
    survey = make_survey(4000, has_groups)
    sample = read_sample(*survey)
    data, design = make_likelihood_and_design(sample, sample.X)
    sums = accumulate_score_sums(
        data, design, lambda z: (z[1:], Jacobian(z, np.empty((1, 0, z.shape[1])), z))
    )
    scores = sample.X.T * sample.weights * (sample.y - stats.logistic.cdf(sample.X[:, 1]))
    expected = compute_survey_variance(scores, sample.row_mask, *survey[3:])
    assert_allclose(replace(sums, model_weight=0).compute_variance(np.eye(2)), expected)


@pytest.mark.parametrize("has_groups", [False, True])
def test_influence_blocks_match_linearisation(has_groups):
    survey = make_survey(8000, has_groups)
    sample, grid = fit_grid(survey)
    influence = Influence(grid)

    def compute_statistic(block):
        return np.vstack([block.theta[4], block.multiply_sigma(np.eye(2))[0]])

    blocks = list(InfluenceBlocks([influence]))
    values = compute_statistic(influence.compute_perturbation(slice(None), True))
    expected = compute_survey_variance(values, sample.row_mask, *survey[3:])
    assert len(blocks) > 2
    assert_allclose(accumulate_covariance(blocks, compute_statistic), expected)


def test_subsample_keeps_the_variance_within_strata():
    _, grid = fit_grid(make_survey(8000, has_groups=False))
    full, subsampled = (
        accumulate_covariance(InfluenceBlocks([Influence(each)]), lambda block: block.theta[4])
        for each in (grid, subsample_grid(grid, 2000))
    )
    assert_allclose(subsampled.diagonal(), full.diagonal(), rtol=0.1)


@pytest.mark.parametrize("has_groups", [False, True])
def test_bootstrap_variance_of_a_total_matches_linearisation(has_groups):
    survey = make_survey(300, has_groups)
    sample, grid = fit_grid(survey)
    x, order, n_draws = sample.X[:, 0], np.arange(len(sample.y)), round(grid.design.df)
    totals = [_draw_bootstrap_weights(grid, order, n_draws, seed) @ x for seed in range(1000)]
    values = (grid.problem.weights * x)[None]
    expected = compute_survey_variance(values, sample.row_mask, *survey[3:]).item()
    assert_allclose(np.var(totals), expected, rtol=0.15)


def test_tail_df_matches_the_dense_determinant():
    rng = np.random.default_rng(0)
    codes, fractions = np.arange(12) // 3, rng.dirichlet(np.full(12, 3))
    F = np.linalg.qr(rng.normal(size=(12, 2)))[0]
    centring = (np.eye(12) - (codes == codes[:, None]) / 3) * 1.5
    form = centring * np.sqrt(np.outer(fractions, fractions)) @ (np.eye(12) - F @ F.T)
    df = compute_tail_df(fractions, 9, F, Strata(codes, np.full(4, 3)))
    assert_allclose(df * np.log1p(9 / df), np.linalg.slogdet(np.eye(12) + 9 * form)[1])


@pytest.mark.parametrize("has_groups", [False, True])
@pytest.mark.parametrize("is_continuous", [False, True])
def test_score_test_holds_its_level_where_strata_matter(has_groups, is_continuous):
    """x and y vary between strata, and are uncorrelated over all of them."""
    rng, rows = np.random.default_rng(0), np.arange(480)
    strata, groups = rows % 8, rows // 8 % 4 if has_groups else None

    def compute_pvalues():
        x = (2 * (strata % 2) - 1 + 0.5 * rng.normal(size=480)) / np.sqrt(1.25)
        y = 2 * (strata // 4) - 1 + 0.7 * rng.normal(size=480)
        sample = read_sample(x[:, None], y if is_continuous else y > 0, None, groups, strata)
        data, design = make_likelihood_and_design(sample, sample.X)
        link = fit_null_model(data).link
        for each in design, replace(design, strata=None):
            results = run_omitted_variable_tests(
                data, each, link, lambda z: {"linear": z}, is_term=True
            )
            yield results["mean" if is_continuous else "linear"].pvalue

    stratified, unstratified = (np.array([[*compute_pvalues()] for _ in range(150)]) < 0.2).mean(0)
    assert abs(stratified - 0.2) < 3 * np.sqrt(0.2 * 0.8 / 150)
    assert unstratified < stratified / 2


@pytest.mark.parametrize("tests", ["score", "wald"])
def test_frequency_weights_equal_repeated_rows_in_any_order(tests):
    X, y, _, _, strata = make_survey(300, has_groups=False)
    rng = np.random.default_rng(1)
    counts = rng.integers(4, size=300)
    rows = rng.permutation(np.arange(300).repeat(counts))
    model = WPSVM(1, lam=10, loss="logistic", weight_type="frequency")
    weighted = model.fit(X, y, counts, strata=strata).inference(tests=tests)
    expected = weighted.predictor_tests.statistic, weighted.slopes.bse
    repeated = model.fit(X[rows], y[rows], strata=strata[rows]).inference(tests=tests)
    assert_allclose(repeated.predictor_tests.statistic, expected[0], rtol=1e-3)
    assert_allclose(repeated.slopes.bse, expected[1], rtol=1e-3)


def test_intervals_use_the_design_df():
    slopes = WPSVM(1, loss="logistic").fit(*make_survey(2000, True)).inference().slopes
    assert_allclose((slopes.conf_int()[1] - slopes.params) / slopes.bse, stats.t.isf(0.025, 20))


def test_subpopulation_with_empty_clusters_has_intervals():
    survey = load_nhanes()
    is_included = (survey.race == "white") & ((survey.SDMVPSU == 1) | (survey.SDMVSTRA > 80))
    model = WPSVM(formula="y ~ agecat + RIAGENDR", loss="logistic")
    model.fit(survey, None, survey.WTMEC2YR * is_included, "SDMVPSU", "SDMVSTRA")
    assert model.design_.facts["Design df"] == "16"
    assert model.inference().loadings.bse.notna().all()
