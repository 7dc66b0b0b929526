"""The error for more sparse components than columns."""

import pytest
from table_helpers import NUMERIC_COLUMNS, make_patient_table

import wpsvm_nb as w


@pytest.fixture
def data():
    return make_patient_table()


def test_too_many_sparse_components_error_cites_n_components(data):
    with pytest.raises(ValueError, match="n_components") as raised:
        w.SparseWPSVM(4).fit(data[NUMERIC_COLUMNS], data.y)
    assert "at most 3" in str(raised.value) and "lower" not in str(raised.value).lower()
