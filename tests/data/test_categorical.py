"""Level matching, unseen levels and the limit on indicators."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from table_helpers import make_patient_table

import wpsvm_nb as w
from wpsvm_nb.data import read_sample


@pytest.fixture
def data():
    return make_patient_table()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("estimator", [w.MSVM(0.01), w.StructuredMSVM(n_lam_theta=3)], ids=repr)
@pytest.mark.parametrize("first", [int, str])
def test_levels_match_by_canonical_value(data, estimator, first):
    X = data[["age", "dose", "site"]]
    model = clone(estimator).set_params(categorical=["site"]).fit(X.astype({"site": first}), data.y)
    expected = model.predict_proba(X.astype({"site": first}))
    for later in int, str, float:
        assert_array_equal(model.predict_proba(X.astype({"site": later})), expected)


def test_too_many_levels_raise_before_allocation():
    X = pd.DataFrame({"street": np.arange(100_000) // 4})
    with pytest.raises(ValueError, match="'street'.*the limit is"):
        read_sample(X, np.arange(100_000) % 2, categorical=["street"])


def test_unseen_level_probabilities_lie_between_known_levels(data):
    X = data[["age"]].assign(site=np.where(data.noise > 0, "east", "north"))
    model = w.MSVM().fit(X, data.age**2 + data.dose**2 > 1.4)
    seen = [model.predict_proba(X.assign(site=site)) for site in ("east", "north")]
    with pytest.warns(UserWarning, match="'west'"):
        new = model.predict_proba(X.assign(site="west"))
    assert_allclose(new, new.clip(np.min(seen, axis=0), np.max(seen, axis=0)), atol=0.1)
