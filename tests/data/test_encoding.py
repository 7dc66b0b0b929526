"""A raw table gives the same fit as its manual encoding."""

import tracemalloc
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from table_helpers import (
    MINIMAL_GRID,
    N_ROWS,
    NUMERIC_COLUMNS,
    SITES,
    convert_to_full_width,
    encode_manually,
    make_mixed_table,
    make_patient_table,
)

import wpsvm_nb as w
from wpsvm_nb.data import read_sample


@pytest.fixture
def data():
    return make_patient_table()


@pytest.fixture
def named_sites(data):
    return data.assign(site=data.site.map(SITES))


@pytest.fixture
def weights():
    return pd.Series(np.random.default_rng(1).uniform(0.2, 3, N_ROWS))


def convert_to_decimal(value):
    """Return the number `value` as a `Decimal`."""
    return Decimal(str(value))


CELL_CONVERTERS = {
    "decimal": convert_to_decimal,
    "full width": convert_to_full_width,
    "bytes": lambda value: str(value).encode(),
}


DTYPES = {
    "dose": ["float64", "Float64", "double[pyarrow]", object, str, *CELL_CONVERTERS],
    "site": [object, "string", "category", pd.ArrowDtype(pa.string()), "bytes"],
    "visits": ["int8", "uint16", "Int64", "float32", "int64[pyarrow]", object, *CELL_CONVERTERS],
    "smoker": [bool, "boolean", "bool[pyarrow]", object, "category", str],
    "ward": [int, float, str, "Int8", "category", object, *CELL_CONVERTERS],
}


LABEL_DTYPES = [bool, "boolean", "int8", "UInt8", "float32", str, "category", *CELL_CONVERTERS]


LIBRARIES = [
    pd.DataFrame,
    pd.DataFrame,
    pl.from_pandas,
    pa.Table.from_pandas,
    pa.RecordBatch.from_pandas,
]


def randomize_dtype(column, dtypes, rng):
    """Return `column` in a random one of `dtypes`, which may name one of `CELL_CONVERTERS`."""
    dtype = dtypes[rng.integers(len(dtypes))]
    if dtype in CELL_CONVERTERS:
        return column.map(CELL_CONVERTERS[dtype], na_action="ignore")
    return column.astype(dtype)


def randomize_representation(X, rng, dtypes=DTYPES):
    """Return the cells of `X` with random `dtypes`, a random index and a random frame library."""
    X = X.assign(**{name: randomize_dtype(X[name], dtypes[name], rng) for name in dtypes})
    indexes = [rng.permutation(len(X)), np.zeros(len(X)), [f"r{i}" for i in range(len(X))]]
    return LIBRARIES[rng.integers(len(LIBRARIES))](X.set_axis(indexes[rng.integers(3)]))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "estimator",
    [
        w.WPSVM(1),
        w.PSVM(1),
        w.KernelWPSVM(1),
        w.KernelPSVM(1),
        w.WPSVMCV(**MINIMAL_GRID),
        w.WPSVMClassifier(),
        w.SIR(1),
        w.SAVE(1),
        w.PHD(1),
        w.IHT(1),
        w.Fourier(1),
    ],
    ids=repr,
)
def test_table_fit_matches_manual_encoding(estimator):
    (X, t), (new, _) = make_mixed_table(0), make_mixed_table(1)
    y = t if estimator.response_kind == "continuous" else np.where(t > 0.7, "ill", "well")
    model = clone(estimator).set_params(categorical=["ward"]).fit(X, y)
    reference = clone(estimator).fit(encode_manually(X, X), y)
    method = "transform" if hasattr(model, "transform") else "predict_proba"
    assert_allclose(
        getattr(model, method)(new), getattr(reference, method)(encode_manually(new, X)), atol=1e-5
    )
    assert model.feature_names_in_.tolist() == list(X) and model.n_features_in_ == 5


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(24))
def test_results_are_invariant_to_dtypes_library_row_order_and_index(seed):
    estimator = [
        w.WPSVM(1, categorical=["ward"]),
        w.WPSVM(1, formula="scale(dose) + site * visits + smoker + C(ward)"),
        w.MSVM(0.01, categorical=["ward"]),
    ][seed % 3]
    method = "scores" if isinstance(estimator, w.MSVM) else "transform"
    (X, t), (new, _), rng = (
        make_mixed_table(seed),
        make_mixed_table(seed + 100),
        np.random.default_rng(seed),
    )
    y, order, batch = (t > 0.7).to_numpy(), rng.permutation(len(X)), rng.choice(len(new), 7)
    expected = getattr(clone(estimator).fit(X, y), method)(new)
    model = clone(estimator).fit(randomize_representation(X.iloc[order], rng), y[order])
    assert_allclose(getattr(model, method)(randomize_representation(new, rng)), expected, atol=1e-4)
    actual = getattr(model, method)(randomize_representation(new.iloc[batch], rng))
    assert_allclose(actual, expected[batch], atol=1e-4)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(32))
def test_score_is_invariant_to_response_dtype_and_library(seed):
    (X, t), rng = make_mixed_table(seed), np.random.default_rng(seed)
    is_continuous, has_formula = seed % 2, seed % 4 > 1
    data = X.assign(y=t.round(3) if is_continuous else 1 * (t > 0.7))
    dtypes = DTYPES | {"y": DTYPES["dose"] if is_continuous else LABEL_DTYPES}
    estimator = w.SIR(1, categorical=["ward"], formula="y ~ ." if has_formula else None)
    expected = clone(estimator).fit(X, data.y).score(X, data.y)
    table = randomize_representation(data, rng, dtypes)
    arguments = (table,) if has_formula else (pl.from_pandas(X), table["y"])
    assert estimator.fit(*arguments).score(*arguments) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    "missing_value, dtype",
    [(np.nan, float), (pd.NA, "Float64"), (pd.NA, object), (None, object), (" ", object)],
)
def test_all_missing_value_representations_are_imputed(data, missing_value, dtype):
    X = data[["dose"]].astype(dtype)
    X.loc[4, "dose"] = missing_value
    missing = data.index == 4
    expected = np.c_[data.dose.mask(missing, data.dose[~missing].mean()), missing]
    assert_allclose(read_sample(X, data.y).X, expected)


def test_design_reports_terms_and_facts():
    X, t = make_mixed_table(0)
    design = read_sample(X, t.rename("risk"), np.ones(120), np.arange(120) // 4).design
    dose, site, visits, smoker, _ = design.terms
    assert design.columns[:4] == ("dose", "dose[missing]", "site[T.north]", "site[T.south]")
    assert (dose.columns, dose.missing_indicator, dose.levels) == ((0, 1), 1, None)
    assert (site.columns, site.levels) == ((2, 3, 4), ("east", "north", "south", None))
    assert (visits.source_columns, smoker.levels) == ((2,), (False, True))
    assert design.decisions["categorical"].value == ["site", "smoker"]
    assert design.facts == {
        "Dep. variable": "risk",
        "Missing values": f"{X.isna().sum().sum()} in 2 column(s)",
        "Weights": "sampling",
        "Groups": "30",
    }


def test_factor_and_incomplete_column_are_one_term_each():
    X, t = make_mixed_table(0, 400)
    model = w.WPSVM(1).fit(X, t > 0.7)
    assert model.inference().predictor_tests.index.tolist() == list(X)
    assert "Missing values" in str(model.summary())


def test_unseen_values_are_encoded_as_the_weighted_mean(named_sites, weights):
    X = named_sites[["age", "site"]]
    model = w.WPSVM(1).fit(X, named_sites.y, sample_weight=weights)
    fractions = weights.groupby(X.site).sum() / weights.sum()
    expected = sum(
        fraction * model.transform(X.assign(site=site)) for site, fraction in fractions.items()
    )
    for site, message in ("west", "'site'.*'west'"), (None, "'site' has missing"):
        with pytest.warns(UserWarning, match=message):
            assert_allclose(model.transform(X.assign(site=site)), expected, atol=1e-9)
    expected = model.transform(X.assign(age=np.average(X.age, weights=weights)))
    with pytest.warns(UserWarning, match="'age' has missing"):
        assert_allclose(model.transform(X.assign(age=np.nan)), expected, atol=1e-9)


@pytest.mark.parametrize("empty", [np.nan, None, "constant"])
def test_empty_or_constant_column_has_no_effect(data, empty):
    expected = w.WPSVM(1).fit(data[NUMERIC_COLUMNS], data.y).transform(data[NUMERIC_COLUMNS])
    X = data[NUMERIC_COLUMNS].assign(note=empty)
    assert_allclose(w.WPSVM(1).fit(X, data.y).transform(X), expected, atol=1e-6)


@pytest.mark.parametrize("formula", [None, "dose + site * visits + ward"])
def test_unselected_terms_are_not_read(formula):
    X, t = make_mixed_table(0)
    X, t = X.dropna(), t[X.notna().all(axis=1)]
    design = read_sample(X, t, formula=formula).design
    expected, selected = design.transform(X), list(design.terms[1].columns)
    actual = design.transform(X[["site"]], terms=[1])
    assert_array_equal(actual[:, selected], expected[:, selected])
    assert not np.delete(actual, selected, axis=1).any()


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_complete_float_arrays_are_not_copied(tmp_path, dtype):
    X = np.memmap(tmp_path / "X", dtype, "w+", shape=(4000, 200))
    X[:] = np.random.default_rng(0).random(X.shape)
    tracemalloc.start()
    sample = read_sample(X, X[:, 0] > 0.5)
    coded = sample.design.transform(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert np.shares_memory(sample.X, X) and np.shares_memory(coded, X) and peak < X.nbytes / 8


def test_non_string_column_names_are_preserved(data):
    names = [2019, "dose", ("noise", 1)]
    model = w.WPSVM(1).fit(data[NUMERIC_COLUMNS].set_axis(names, axis=1), data.y)
    assert [term.name for term in model.design_.terms] == names
