"""The tests of association and dimension in the multi-index model."""

import numpy as np
import pytest
from inference_helpers import draw_predictors, join_conclusions

from wpsvm_nb import PSVM, WPSVM
from wpsvm_nb.datasets import load_election


def test_multiclass_tests_are_invariant_to_class_labels(skewed_data):
    X, rng = np.log(skewed_data[0]), np.random.default_rng(0)
    scores = [2 * X[:, 0], 2 * X[:, 1], -X[:, 0], 0 * X[:, 0]] + rng.gumbel(size=(4, len(X)))
    first, second = (
        WPSVM().fit(X, np.array(list(names))[scores.argmax(axis=0)]) for names in ("abcd", "dbca")
    )
    results = first.inference()
    assert first.n_components_ == 2 and "estimated dimension is 2" in join_conclusions(first)
    assert (results.predictor_tests.pvalue < 0.001).tolist() == [True] * 2 + [False] * 4
    np.testing.assert_allclose(
        second.inference().predictor_tests.statistic, results.predictor_tests.statistic, rtol=1e-4
    )
    assert results.slopes.params.index.names == ["class", "pi", "term"]
    with pytest.raises(ValueError, match="two classes"):
        first.inference(tests="wald")


def test_classes_that_differ_in_five_directions():
    rng = np.random.default_rng(0)
    y = rng.integers(8, size=1200)
    model = WPSVM().fit(rng.normal(size=(1200, 9)) + 2 * np.eye(8, 9)[y] * (np.arange(9) < 5), y)
    assert model.n_components_ == 5
    assert (model.inference().predictor_tests.pvalue < 1e-3).tolist() == [True] * 5 + [False] * 4


def test_column_that_affects_only_variance_of_skewed_response():
    rng = np.random.default_rng(0)
    X = draw_predictors("binary", 1500, rng)
    y = np.exp(X[:, 0] + X[:, 2] / 2 + (0.3 + 0.4 * X[:, 1]) * rng.normal(size=1500))
    model = PSVM().fit(X, y)
    assert (model.inference().predictor_tests.pvalue < 1e-3).tolist() == [True] * 3 + [False] * 3
    assert model.n_components_ == 2


def test_level_holds_for_independent_response():
    rng, association_pvalues, term_pvalues = np.random.default_rng(0), [], []
    for _ in range(60):
        X = draw_predictors("skewed", 400, rng)
        results = WPSVM(1, pis=1, loss="logistic").fit(X, rng.random(400) < 0.3).inference()
        association_pvalues.append(results.association.pvalue)
        term_pvalues += list(results.predictor_tests.pvalue)
    assert (
        np.less(association_pvalues, 0.05).mean() < 0.12
        and 0.015 < np.less(term_pvalues, 0.05).mean() < 0.08
    )


def test_three_direction_tests_are_invariant_to_row_order():
    voters = load_election()
    first, second = (
        WPSVM().fit(table.drop(columns="vote"), table.vote).inference().dimension_tests
        for table in (voters, voters.sample(frac=1, random_state=0))
    )
    assert len(first) >= 3
    np.testing.assert_allclose(first.statistic, second.statistic, rtol=1e-4)
