"""Tests of terms after selection, and `select_terms`."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from statsmodels.stats.multitest import multipletests

from wpsvm_nb import PSVM, WPSVM, GradientWPSVM, SparsePSVM, SparseWPSVM, datasets


def make_wide_table(row_count=240, column_count=150):
    """Return a table whose response depends on x0, on the square of x1 and on a factor."""
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(row_count, column_count))).add_prefix("x")
    X["site"] = rng.choice(list("abc"), row_count)
    return X, X.x0 + X.x1**2 + 2 * (X.site == "c") + 0.5 * rng.normal(size=row_count)


@pytest.fixture(scope="module")
def wide_model():
    return SparsePSVM().fit(*make_wide_table())


def test_linear_u_shaped_and_factor_terms_are_discovered(wide_model):
    result = wide_model.inference()
    assert result.select_terms(0.1) == ["x0", "x1", "site"]
    tests = result.predictor_tests
    assert len(tests) == 151 and (tests.pvalue_adjusted >= tests.pvalue).all()
    assert result.association.pvalue < 1e-3
    for text in str(result), result.summary().as_html(), result.summary().as_latex():
        assert "site" in text and "x149" not in text


def test_results_ignore_row_order_units_and_penalty(wide_model):
    X, y = make_wide_table()
    shuffled = X.sample(frac=1, random_state=0).assign(x0=lambda frame: 1e3 * frame.x0 + 5)
    actual = SparsePSVM(penalty=0.9).fit(shuffled, y[shuffled.index]).inference().predictor_tests
    expected = wide_model.inference().predictor_tests
    np.testing.assert_allclose(np.log(actual.pvalue), np.log(expected.pvalue), rtol=1e-3)


def test_effects_are_refused_with_the_reason(wide_model):
    result = pickle.loads(pickle.dumps(wide_model)).inference()
    for call in result.get_margeff, lambda: result.get_contrast("x0", 0, 1):
        with pytest.raises(ValueError, match="same rows chose the predictors"):
            call()


def test_pure_noise_gives_no_discovery():
    rng = np.random.default_rng(0)
    for _ in range(5):
        X = rng.normal(size=(120, 200)) + rng.normal(size=(120, 1))
        result = SparseWPSVM(penalty=0.5).fit(X, rng.random(120) < 0.5).inference()
        assert result.select_terms(0.1) == [] and result.predictor_tests.in_fit.any()


def test_groups_prevent_false_discoveries_from_repeated_measurements():
    rng, groups = np.random.default_rng(0), np.arange(400) % 40
    X = rng.normal(size=(40, 120))[groups] + 0.2 * rng.normal(size=(400, 120))
    y = rng.normal(size=40)[groups] + X[:, 0] + 0.2 * rng.normal(size=400)
    result = SparsePSVM(penalty=0.9).fit(X, y, groups=groups).inference()
    assert result.reason or set(result.select_terms(0.1)) <= {"x0"}


def test_rows_of_negligible_weight_do_not_give_discoveries():
    rng = np.random.default_rng(0)
    X, is_negligible = rng.normal(size=(400, 120)), np.arange(400) < 200
    y = np.where(is_negligible, 3 * X[:, 1], X[:, 0]) + 0.3 * rng.normal(size=400)
    model = SparsePSVM().fit(X, y, sample_weight=np.where(is_negligible, 1e-4, 1))
    assert model.inference().select_terms(0.1) == ["x0"]


def test_incomplete_and_sparse_tables_are_tested():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(300, 120))
    y = X[:, 0] + 0.5 * rng.normal(size=300)
    actual, expected = (SparsePSVM().fit(M, y).inference() for M in (sparse.csr_array(X), X))
    pd.testing.assert_frame_equal(actual.predictor_tests, expected.predictor_tests, rtol=1e-4)
    X[:, 1] = 0.7 * X[:, 0] + 0.7 * X[:, 1]  # a proxy for the missing values
    X[:90, 0] = np.nan
    result = SparsePSVM().fit(X, y).inference()
    assert "no missing value" in str(result) and "no missing value" not in str(expected)
    discoveries = result.select_terms()
    assert "x0" in discoveries and "x1" not in discoveries


def test_too_few_rows_give_a_reason_instead_of_a_list():
    result = SparseWPSVM(penalty=0.5).fit(*datasets.load_khan("train")).inference()
    assert result.predictor_tests.pvalue.isna().all()
    assert "63 rows cannot give a list" in " ".join(str(result).split())
    with pytest.raises(ValueError, match="at most 5 columns"):
        result.select_terms()


@pytest.mark.parametrize("estimator", [WPSVM(), GradientWPSVM(1), PSVM(), SparseWPSVM()], ids=repr)
def test_select_terms_is_benjamini_hochberg_when_all_terms_are_tested(estimator):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(300, 12))
    y = X @ np.linspace(0, 0.3, 12) + rng.normal(size=300)
    result = estimator.fit(X, y if isinstance(estimator, PSVM) else y > 0).inference()
    pvalues = result.predictor_tests.pvalue
    for fdr in 0.02, 0.1, 0.3:
        expected = pvalues.index[multipletests(pvalues, fdr, "fdr_bh")[0]].tolist()
        assert result.select_terms(fdr=fdr) == expected
    assert 0 < len(expected) < 12
    for fdr in 0, 1, np.nan:
        with pytest.raises(ValueError, match="fdr"):
            result.select_terms(fdr)


def test_few_groups_or_events_give_their_own_reason():
    X = np.random.default_rng(0).normal(size=(100, 120))
    grouped = SparsePSVM(penalty=0.9).fit(X, X[:, 0], groups=np.arange(100) % 4)
    assert "fewer than 10 groups" in grouped.inference().reason
    rare = SparseWPSVM(penalty=0.9).fit(X, X[:, 0] > np.sort(X[:, 0])[-5])
    assert "too few to test any column" in rare.inference().reason
