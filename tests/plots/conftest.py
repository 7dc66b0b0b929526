"""Fixtures for the tests of `plots`."""

import pytest
from matplotlib.figure import Figure
from plot_helpers import X, Y

from wpsvm_nb import WPSVM


@pytest.fixture
def ax():
    return Figure().add_subplot()


@pytest.fixture(scope="session")
def linear_model():
    return WPSVM(2).fit(X, Y)
