"""Column lookup and index alignment."""

import numpy as np
import pandas as pd
import pytest
from table_helpers import N_ROWS, NUMERIC_COLUMNS, make_patient_table

import wpsvm_nb as w
from wpsvm_nb.data import read_sample


@pytest.fixture
def data():
    return make_patient_table()


@pytest.fixture
def weights():
    return pd.Series(np.random.default_rng(1).uniform(0.2, 3, N_ROWS))


def test_numeric_column_name_is_not_read_as_a_position(data):
    X = data[["site", "age", "dose"]].set_axis([1, 2, 3], axis=1)
    assert read_sample(X, data.y, categorical=[1]).design.columns == ("1[T.2]", "1[T.3]", 2, 3)
    with pytest.raises(ValueError, match="never read as a position"):
        read_sample(X, data.y, categorical=[0])


@pytest.mark.parametrize("argument", ["y", "sample_weight", "groups"])
@pytest.mark.parametrize("estimator", [w.WPSVM(), w.WPSVM(formula="age"), w.MSVM()], ids=repr)
def test_misaligned_indexes_raise(data, weights, estimator, argument):
    arguments = {"y": data.y, "sample_weight": weights, "groups": data.site}
    arguments[argument] = arguments[argument].sample(frac=1, random_state=0)
    with pytest.raises(ValueError, match=f"index of {argument} .* another order"):
        estimator.fit(data[NUMERIC_COLUMNS], **arguments)
