"""Fits shared by the tests of `inference.effects`."""

import pytest
from effect_helpers import COHORT, X, fit_inference

from wpsvm_nb import WPSVM


@pytest.fixture(scope="session")
def mean_inference():
    return fit_inference(X)


@pytest.fixture(scope="session")
def risk_model():
    return WPSVM(1).fit(X, COHORT.ill)
