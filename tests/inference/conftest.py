"""Data sets shared by the tests of `wpsvm_nb.inference`."""

import pytest
from inference_helpers import make_skewed_data

from wpsvm_nb.datasets import make_model


@pytest.fixture(scope="module")
def model_i_data():
    """Return X (1500, 4) and y from Model I."""
    return make_model("I", 1500, 4, random_state=0)[:2]


@pytest.fixture(scope="module")
def skewed_data():
    """Return log-normal X (800, 6) and binary y."""
    return make_skewed_data()
