"""The conditions under which standard errors are not reported."""

import numpy as np
import pytest
from inference_helpers import ESTIMATE_TABLES

from wpsvm_nb import WPSVM
from wpsvm_nb.datasets import make_model


@pytest.mark.parametrize(
    "reason, transform, params",
    [
        ("shrinkage", lambda X, y: (X, y), {"shrinkage": 0.2}),
        ("separable", lambda X, y: (X + np.outer(y, [4, 0, 0, 0]), y), {}),
        ("fewer than ten", lambda X, y: (X[:30], y[:30]), {}),
        ("fewer than ten", lambda X, y: (X.reshape(20, -1), y[:20]), {}),
        ("rarest class", lambda X, y: (X, X[:, 0] > np.sort(X[:, 0])[-7]), {}),
        ("discrete", lambda X, y: (np.sign(X), y), {"loss": "hinge"}),
        ("no linear association", lambda X, y: (X, y[::-1]), {}),
    ],
)
def test_wald_inference_returns_nan_with_reason(model_i_data, reason, transform, params):
    results = WPSVM(**params).fit(*transform(*model_i_data)).inference(tests="wald")
    for table in (getattr(results, name) for name in ESTIMATE_TABLES):
        assert table.params.notna().all() and reason in table.reasons.iloc[0]
        assert table.bse.isna().all() and table.pvalues.isna().all()
    assert results.loadings.cov_params().isna().all(axis=None)
    assert (
        results.predictor_tests.pvalue.isna().all() and results.dimension_tests.pvalue.isna().all()
    )
    text = str(results.summary())
    assert reason in " ".join(text.split()) and "nan" not in text


def test_zero_slopes_and_unidentified_intercept_have_no_std_errors(model_i_data):
    slopes = (
        WPSVM(pis=[0.2, 0.7]).fit(*make_model("IV", 2000, random_state=0)[:2]).inference().slopes
    )
    assert slopes.reasons[0.2].eq("the slope is zero").all() and slopes.bse[0.7].notna().all()
    positive_fraction = (model_i_data[1] > 0).mean()
    slopes = WPSVM(1, lam=0.5, pis=[positive_fraction]).fit(*model_i_data).inference().slopes
    assert (
        "intercept" in slopes.reasons.iloc[0] and slopes.bse.isna().tolist() == [True] + [False] * 4
    )
