"""The choice between a linear and a nonlinear link on given indices."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

import wpsvm_nb as w
from wpsvm_nb.multi_index import link_regression


@pytest.mark.parametrize("nonlinear", [False, True])
def test_multiclass_link_is_nonlinear_only_where_it_lowers_log_loss(nonlinear, monkeypatch):
    monkeypatch.setattr(link_regression, "MAX_UNSCREENED_COEFFICIENTS", 0)
    rng = np.random.default_rng(0)
    y = rng.integers(8, size=3000)
    scales = np.exp(0.6 * nonlinear * rng.normal(size=(8, 5)))
    X = rng.normal(size=(8, 5))[y] + scales[y] * rng.normal(size=(3000, 5))
    loss, linear_loss = (
        log_loss(y[1500:], model.fit(X[:1500], y[:1500]).predict_proba(X[1500:]))
        for model in (w.WPSVM(5), LogisticRegression())
    )
    assert loss < (0.9 if nonlinear else 1.02) * linear_loss
