"""The sentences that open a summary."""

import numpy as np
import pandas as pd
import pytest
from inference_helpers import draw_labels, join_conclusions
from statsmodels.stats.multitest import multipletests

from wpsvm_nb import PSVM, WPSVM, GradientWPSVM
from wpsvm_nb.datasets import load_nhanes, load_wdbc


def test_wdbc_summary_reports_trend_collinearity_and_cluster():
    X, y = load_wdbc()
    for labels, sign in [(y, 1), (y == "benign", -1)]:
        model = WPSVM().fit(X, labels)
        results = model.inference()
        assert sign * results.correlations.loc["worst concave points", 1] > 0.8
        assert "increasing" in str(results) and "collinear" in str(results)
    assert "decreasing" in str(model.summary(pos_label=False))
    texture = results.cluster_tests.loc["worst texture"]
    assert texture["columns"] == ["mean texture", "worst texture"] and texture.pvalue < 0.05
    conclusions = " ".join(results.summary().conclusions)
    assert "worst perimeter (9 columns" in conclusions
    assert texture.pvalue_adjusted > 0.05 and "texture" not in conclusions
    assert texture.statistic == pytest.approx(results.group_test(texture["columns"]).statistic)
    model = WPSVM(shrinkage=0).fit(X, y)  # the default shrinks here, and so has no intervals
    results = model.inference(tests="wald")
    assert results.cluster_tests.pvalue["worst texture"] < 0.01
    resampled = model.inference("bootstrap", n_resamples=50, random_state=0)
    assert 0.9 < (results.loadings.bse[1] / resampled.loadings.bse[1]).median() < 1.5


def test_cluster_is_reported_when_minor_column_is_significant():
    rng = np.random.default_rng(0)
    latent = rng.normal(size=(600, 1))
    frame = pd.DataFrame(latent + 0.03 * rng.normal(size=(600, 4)), columns=list("abcd"))
    frame["years"] = latent[:, 0] + 0.3 * rng.normal(size=600)
    y = latent[:, 0] - 0.4 * frame.years + 0.6 * rng.normal(size=600)
    sentence = PSVM(1).fit(frame, y).summary().conclusions[2]
    assert "years" in sentence and "(5 columns" in sentence


def test_u_shaped_risk_is_detected_and_gradient_estimator_is_suggested():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(800, 3)), columns=["dose", "age", "noise"])
    y = draw_labels(X.dose**2 - 1, rng)
    linear, gradient = (
        join_conclusions(WPSVM().fit(X, y)),
        join_conclusions(GradientWPSVM().fit(X, y)),
    )
    for text in linear, gradient:
        assert "response is associated" in text
        assert (
            "estimated dimension is 1" in text
            and "term dose is associated after adjustment" in text
        )
    assert "GradientWPSVM" in linear and "miss" not in gradient
    assert "miss" not in join_conclusions(WPSVM().fit(X, draw_labels(2 * X.dose, rng)))


def test_independent_response_reports_no_association():
    X, y = np.repeat([[1.0, 0], [2, 0], [2, 1]], 40, axis=0), np.arange(120) % 2
    for model in WPSVM().fit(X, y), GradientWPSVM().fit(X, y):
        assert "predictors is not significant" in join_conclusions(model)
        assert model.inference().predictor_tests.pvalue.min() > 0.9
        assert "nan" not in str(model.summary())


def test_conclusions_name_only_terms_that_survive_holm_adjustment():
    named_count = unadjusted_count = 0
    for seed in range(8):
        rng = np.random.default_rng(seed)
        X = pd.DataFrame(rng.normal(size=(400, 30))).add_prefix("null")
        X["signal"] = rng.normal(size=400)
        results = WPSVM(1).fit(X, draw_labels(1.5 * X.signal, rng)).inference()
        tests, text = results.predictor_tests, " ".join(results.summary().conclusions)
        is_rejected, expected, *_ = multipletests(tests.pvalue, method="holm")
        np.testing.assert_allclose(tests.pvalue_adjusted, expected)
        assert "signal" in text and text.count("null") == is_rejected[:30].sum()
        named_count += "null" in text
        unadjusted_count += (tests.pvalue[:30] < 0.05).any()
    assert named_count <= 2 < unadjusted_count  # at rates of 5% and 79%, each fails under 1%


def test_untested_terms_are_not_reported_as_negative_findings():
    model = WPSVM(formula="y ~ race + agecat + RIAGENDR")
    text = join_conclusions(model.fit(load_nhanes(), sample_weight="WTMEC2YR", groups="SDMVPSU"))
    assert "No test could be run for race and agecat: too few groups" in text
    assert "No single term" not in text and "not significant" not in text


@pytest.mark.parametrize("tests", ["score", "wald"])
@pytest.mark.parametrize("n_components", [1, 3])
def test_stated_dimension_is_first_not_rejected_in_table(model_i_data, tests, n_components):
    summary = WPSVM(n_components).fit(*model_i_data).summary(tests=tests)
    (table,) = (table for table in summary.tables if table.title.endswith("dimension"))
    k = [row[-1] for row in table.data].index("not rejected")
    assert f"The estimated dimension is {k}" in summary.conclusions[1]
