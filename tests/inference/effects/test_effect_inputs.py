"""Effects do not depend on how the same data are stored, ordered or measured."""

import pickle

import dask.dataframe as dd
import numpy as np
import pandas as pd
import polars as pl
import pytest
from effect_helpers import COHORT, X, assert_near_truth, assert_same_numbers, fit_inference
from large_input_helpers import disable_densification  # noqa: F401
from numpy.testing import assert_allclose
from scipy import sparse

from wpsvm_nb import WPSVM

INDICATORS = pd.get_dummies(X, drop_first=True).astype(float).to_numpy()


@pytest.mark.parametrize("response", ["y", "ill"])
def test_frequency_weights_equal_repeated_rows(response):
    counts = np.random.default_rng(1).integers(0, 4, len(X))
    rows = np.arange(len(X)).repeat(counts)

    def fit(X, y, counts):
        if response == "y":
            return fit_inference(X, y, counts, weight_type="frequency")
        return WPSVM(1, weight_type="frequency").fit(X, y, counts).inference()

    weighted = fit(X, COHORT[response], counts)
    repeated = fit(X.iloc[rows], COHORT[response].iloc[rows], None)
    assert_same_numbers(weighted.get_margeff(by="age"), repeated.get_margeff(by="age"))
    assert_allclose(
        *(each.get_prediction(X[:5]).iloc[:, 1:] for each in (weighted, repeated)), 1e-4
    )


def test_row_order_does_not_matter(risk_model):
    shuffled = COHORT.sample(frac=1, random_state=0)
    actual = WPSVM(1).fit(shuffled[X.columns], shuffled.ill).inference()
    assert_same_numbers(actual.get_margeff(), risk_model.inference().get_margeff())


@pytest.mark.parametrize(("unit", "origin"), [(1e9, 0), (1e-9, 0), (1, 2000), (1, 1e6), (1, 1e10)])
def test_slope_follows_the_units(mean_inference, unit, origin):
    table = fit_inference(X.assign(dose=X.dose * unit + origin)).get_margeff()
    assert table.contrast[0] == "slope"
    table.loc[0, ["estimate", "conf_low", "conf_high"]] *= unit
    assert_same_numbers(table, mean_inference.get_margeff(), rtol=1e-3)


@pytest.mark.parametrize(
    "table",
    [
        pl.DataFrame(X.to_dict("list")),
        X.set_axis([7, 5, 0, 1], axis=1),
        X.astype({"smoker": "boolean", "site": pd.CategoricalDtype(list("uzvw"), ordered=True)}),
        dd.from_pandas(X, npartitions=2),
    ],
    ids=["polars", "integer names", "extension dtypes", "dask"],
)
def test_frames_equal_pandas(mean_inference, table):
    result = fit_inference(table, COHORT.y.to_numpy())
    actual = result.get_margeff(by=table.columns[2])
    assert_same_numbers(actual, mean_inference.get_margeff(by="smoker"), rtol=1e-3)
    assert_same_numbers(result.get_prediction(table), mean_inference.get_prediction(X))


@pytest.mark.parametrize("convert", [sparse.csr_array, np.float32], ids=["sparse", "float32"])
def test_matrices_equal_dense_float64(convert):
    actual, expected = fit_inference(convert(INDICATORS)), fit_inference(INDICATORS)
    assert_same_numbers(actual.get_margeff(by=2), expected.get_margeff(by=2), rtol=1e-3)
    new_rows = INDICATORS[:5]
    assert_same_numbers(actual.get_prediction(convert(new_rows)), expected.get_prediction(new_rows))


def test_pickled_model_has_the_same_effects(risk_model):
    expected = risk_model.inference().get_margeff()
    assert_same_numbers(pickle.loads(pickle.dumps(risk_model)).inference().get_margeff(), expected)


def test_missing_values_give_the_effects_of_the_complete_rows():
    table = X.assign(age=X.age.mask(X.index % 17 == 0), site=X.site.mask(X.index % 10 == 0))
    complete = table.dropna()
    expected = fit_inference(complete, COHORT.y[complete.index]).get_margeff(by="site")
    assert_same_numbers(fit_inference(table).get_margeff(by="site"), expected)


def test_level_that_occurs_once_has_a_wide_interval():
    table = fit_inference(X.assign(site=np.r_[["z"], X.site[1:]])).get_margeff()
    assert table.contrast.iloc[-1] == "z vs u" and table.std_error.iloc[-1] > 0.4  # noise SD is 0.5
    assert_near_truth(table[:-1], [1, 0.02, 1, -0.8, 0])


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_collinear_columns_get_a_reason_and_leave_the_others_unchanged(mean_inference):
    table = fit_inference(X.assign(mg=1000 * X.dose, is_v=X.site == "v", unit=1)).get_margeff()
    assert_same_numbers(table[:5], mean_inference.get_margeff())
    assert table.estimate[5:].isna().all() and table.reason[5:].str.contains("combination").all()


def test_factor_with_an_aliased_level_cannot_define_subgroups():
    result = fit_inference(pd.concat([(X.site == "w").rename("is_w"), X], axis=1))
    with pytest.raises(ValueError, match=r"'site\[T.w\]' is a linear combination"):
        result.get_margeff(by="site")
    with pytest.raises(ValueError, match="linear combination"):
        result.get_adjusted_prediction("site")
