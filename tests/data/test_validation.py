"""Row selection, batches, weights and groups in `read_sample`."""

import numpy as np
import pandas as pd
import pytest
import sklearn
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.model_selection import GroupKFold, cross_validate
from table_helpers import (
    N_ROWS,
    NUMERIC_COLUMNS,
    encode_csv,
    encode_manually,
    make_mixed_table,
    make_patient_table,
)

import wpsvm_nb as w
from wpsvm_nb.data import read_batch, read_sample
from wpsvm_nb.datasets import load_nhanes


@pytest.fixture
def data():
    return make_patient_table()


@pytest.fixture
def spreadsheet():
    X, t = make_mixed_table(0)
    return X.assign(visits=X.visits.astype("Int64").mask(X.index < 3), y=1 * (t > 0.7))


def test_zero_weight_rows_do_not_affect_the_encoding():
    X, t = make_mixed_table(0)
    row_mask = (X.site != "east") & X.dose.notna()
    sample, expected = read_sample(X, t, 1.0 * row_mask), read_sample(X[row_mask], t[row_mask])
    assert sample.design.columns == expected.design.columns
    assert_array_equal(sample.X, expected.X)
    assert_array_equal(sample.row_mask, row_mask)


def test_later_batches_use_the_first_batch_design():
    X, t = make_mixed_table(0)
    first = read_batch(X[:100], t[:100] > 0, categorical=["ward"])
    later = read_batch(X[100:101], [True], design=first.design)
    assert_allclose(later.X, encode_manually(X[100:101], X[:100]))
    with pytest.raises(ValueError, match="'site'.*'west'.*first batch"):
        read_batch(X[100:101].assign(site="west"), [True], design=first.design)


def test_weights_and_groups_accept_column_names():
    survey = load_nhanes()
    X, predictors = survey.drop(columns="y"), ["race", "agecat", "RIAGENDR"]
    sample = read_sample(X, survey.y, "WTMEC2YR", ["SDMVSTRA", "SDMVPSU"])
    expected = pd.get_dummies(survey[predictors], drop_first=True)
    assert_array_equal(sample.X, expected)
    assert_array_equal(sample.groups, survey.groupby(["SDMVSTRA", "SDMVPSU"]).ngroup())
    assert_allclose(sample.weights / sample.n_observations, survey.WTMEC2YR / survey.WTMEC2YR.sum())
    for new in X, X[predictors]:
        assert_array_equal(sample.design.transform(new), expected)


def test_empty_rows_are_dropped_with_a_formula_and_raise_without(spreadsheet):
    text = spreadsheet.to_csv(index=False)
    assert_allclose(encode_csv(text + ",,,,,\n" * 2, "."), encode_csv(text, "."))
    with pytest.raises(ValueError, match="2 row.*position 120.*empty rows"):
        encode_csv(text + ",,,,,\n" * 2)


def test_integer_sampling_weights_are_not_frequencies(data):
    def compute_dimension_and_pvalue(weight):
        model = w.WPSVM().fit(data[NUMERIC_COLUMNS], data.y, sample_weight=weight)
        return [model.n_components_, model.inference().predictor_tests.pvalue["noise"]]

    assert_allclose(
        compute_dimension_and_pvalue(np.full(N_ROWS, 1000)),
        compute_dimension_and_pvalue(np.full(N_ROWS, 1000.5)),
    )
    assert compute_dimension_and_pvalue(np.full(N_ROWS, 1000))[1] > 0.05


def test_frequency_weights_equal_repeated_rows():
    (X, t), counts = make_mixed_table(0), np.arange(120) % 4
    rows = np.repeat(np.arange(120), counts)
    model = w.WPSVM(1, weight_type="frequency").fit(X, t > 0.7, sample_weight=counts)
    expected = w.WPSVM(1).fit(X.iloc[rows], t.iloc[rows] > 0.7)
    assert_allclose(model.transform(X), expected.transform(X), atol=1e-4)


def test_metadata_routing_passes_groups(data):
    with sklearn.config_context(enable_metadata_routing=True):
        model = w.MSVM(0.01).set_fit_request(groups=True)
        options = {"cv": GroupKFold(3), "params": {"groups": np.arange(N_ROWS) // 10}}
        fits = cross_validate(
            model, data[NUMERIC_COLUMNS], data.y, return_estimator=True, **options
        )
    assert [model.design_.facts["Groups"] for model in fits["estimator"]] == ["20"] * 3
