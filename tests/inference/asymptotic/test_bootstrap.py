"""The bootstrap covariance."""

import numpy as np
import pandas as pd
import pytest
from distributed import Client
from inference_helpers import ESTIMATE_TABLES
from joblib import parallel_config

from wpsvm_nb import PSVM, WPSVM


@pytest.mark.parametrize(
    "estimator_class, params",
    [
        (WPSVM, {"pis": [0.3, 0.5, 0.7], "candidate": "raw"}),
        (WPSVM, {"pis": [0.3, 0.5, 0.7], "loss": "logistic"}),
        (PSVM, {"n_cuts": 4}),
        (PSVM, {"n_cuts": 4, "loss": "quantile"}),
    ],
)
def test_bootstrap_matches_asymptotic_std_errors(estimator_class, params):
    rng = np.random.default_rng(0)
    Z = rng.normal(size=(2000, 3))
    y = Z[:, 0] + np.exp(Z[:, 1] / 2) * rng.normal(size=2000)
    model = estimator_class(1, lam=20, **params).fit(
        Z @ [[1, 5, 0], [0, 9, 0.1], [0, 0, 0.1]], y > 0 if estimator_class is WPSVM else y
    )
    asymptotic, resampled = model.inference(), model.inference("bootstrap", random_state=0)
    for table in ESTIMATE_TABLES:
        ratio = (getattr(resampled, table).bse / getattr(asymptotic, table).bse).dropna()
        assert 0.85 < ratio.median() < 1.15 and ratio.between(0.65, 1.4).all()


def test_bootstrap_is_independent_of_n_jobs_and_backend(model_i_data):
    model = WPSVM(1, pis=3).fit(*model_i_data)

    def compute_std_errors(n_jobs):
        results = model.inference("bootstrap", n_resamples=20, n_jobs=n_jobs, random_state=1)
        return results.slopes.bse

    expected = compute_std_errors(1)
    with parallel_config("threading"):
        pd.testing.assert_series_equal(compute_std_errors(2), expected)
    client_options = {"processes": False, "protocol": "tcp://", "host": "127.0.0.1"}
    with Client(**client_options, dashboard_address="127.0.0.1:0"), parallel_config("dask"):
        pd.testing.assert_series_equal(compute_std_errors(-1), expected)
