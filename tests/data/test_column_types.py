"""Column types from real files, as predictors and as the response, in each frame library."""

import io
from decimal import Decimal

import dask.dataframe as dd
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose, assert_array_equal
from table_helpers import GRADES, N_ROWS, NUMERIC_COLUMNS, convert_to_full_width, make_patient_table

import wpsvm_nb as w
from wpsvm_nb import plots
from wpsvm_nb.data import read_sample

with_and_without_formula = pytest.mark.parametrize("formula", [None, "."])
LARGE_INTEGERS = [2**60, 2**60 + 1, 2**60 + 2]


@pytest.fixture
def data():
    return make_patient_table()


@pytest.fixture
def X(data):
    return data[NUMERIC_COLUMNS]


@pytest.fixture
def risk(data):
    return (data.age - data.dose + 0.3 * data.site).round(2)


@pytest.fixture
def grade(risk):
    return pd.qcut(risk, 3, labels=GRADES)


def read_labelled_column(values, labels):
    """Return integer `values` as `read_stata` gives them if some have value `labels`."""
    buffer = io.BytesIO()
    pd.DataFrame({"v": values}).to_stata(buffer, write_index=False, value_labels={"v": labels})
    return pd.read_stata(io.BytesIO(buffer.getvalue())).v


@with_and_without_formula
@pytest.mark.parametrize("index_columns", [[], ["site"], ["site", "y"]])
@pytest.mark.parametrize("container", [pa.Table, pa.RecordBatch])
def test_stored_pandas_index_is_not_a_predictor(data, container, index_columns, formula):
    shuffled = data.sample(frac=1, random_state=0)
    X = (shuffled.set_index(index_columns) if index_columns else shuffled)[NUMERIC_COLUMNS]
    model = w.SIR(1, formula=formula).fit(container.from_pandas(X), shuffled.y)
    assert model.score(container.from_pandas(X), shuffled.y) == model.score(X, shuffled.y.array)
    assert list(model.design_.columns) == NUMERIC_COLUMNS
    assert_array_equal(model.predict(container.from_pandas(X)), model.predict(X))


def test_stored_pandas_index_is_not_a_predictor_in_polars(data, X):
    table = pl.from_arrow(pa.Table.from_pandas(X, preserve_index=True))
    assert list(read_sample(table, data.y).design.columns) == NUMERIC_COLUMNS


@pytest.mark.parametrize(
    "convert", [pa.RecordBatch.from_pandas, lambda X: pl.from_pandas(X).lazy()]
)
def test_frames_are_matched_by_name(data, X, convert):
    reordered = convert(X.iloc[:, ::-1])
    with pytest.raises(ValueError, match="same order"):
        w.SIR(1).fit(convert(X), data.y).predict(reordered)
    model = w.SIR(1, formula=".").fit(convert(X), data.y)
    assert model.score(reordered, data.y) == model.score(X, data.y)


INTEGER_CONTAINERS = [
    pl.Series,
    pa.array,
    list,
    lambda values: pd.Series(values, dtype="Int64"),
    lambda values: pd.Series(values, dtype="int64[pyarrow]"),
    lambda values: pd.Series(values, dtype="Int64").astype("category"),
    lambda values: pa.array(values).dictionary_encode(),
]


@pytest.mark.parametrize("formula", [None, "site", "C(site)"])
@pytest.mark.parametrize("container", INTEGER_CONTAINERS)
def test_large_integer_levels_stay_distinct(data, container, formula):
    X = {"site": container([None, *(LARGE_INTEGERS * 100)[1:]])}
    design = read_sample(X, data.y, formula=formula, categorical=["site"]).design
    assert list(design.terms[0].levels[:3]) == LARGE_INTEGERS


@pytest.mark.parametrize("container", INTEGER_CONTAINERS)
def test_large_integer_labels_stay_distinct(X, grade, container):
    y = container([None, *(LARGE_INTEGERS[code] for code in grade.cat.codes[1:])])
    X = X.assign(age=X.age.mask(X.index == 1))
    model = w.WPSVM(1, formula="age + dose").fit(X, y)
    assert model.classes_.tolist() == LARGE_INTEGERS
    expected = w.WPSVM(1).fit(X[["age", "dose"]][2:], grade.cat.codes[2:])
    assert model.score(X, y) == expected.score(X[["age", "dose"]][2:], grade.cat.codes[2:])


NUMBER_FORMATS = {
    "decimal": lambda y: y.map(lambda value: Decimal(str(value))),
    "polars decimal": lambda y: pl.Series(y.astype(str).tolist()).cast(pl.Decimal(9, 2)),
    "text": lambda y: y.astype(str),
    "NumPy text": lambda y: y.to_numpy().astype(str),
    "bytes": lambda y: y.astype(str).str.encode("ascii"),
    "minus sign": lambda y: y.astype(str).str.replace("-", "\N{MINUS SIGN}"),
    "full width": lambda y: y.map(convert_to_full_width),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("number_format", NUMBER_FORMATS)
def test_number_formats_give_a_continuous_response(X, risk, number_format):
    y = NUMBER_FORMATS[number_format](risk)
    assert w.SIR(1).fit(X, y).score(X, y) == pytest.approx(w.SIR(1).fit(X, risk).score(X, risk))
    with pytest.raises(ValueError, match="y is continuous"):
        w.WPSVM(1).fit(X, y)


@pytest.mark.parametrize("estimator", [w.PSVM(1), w.SIR(1), w.WPSVM(1)], ids=repr)
@pytest.mark.parametrize("container", [pd.Series, pl.from_pandas, pa.array])
def test_temporal_response_raises(X, risk, estimator, container):
    duration = pd.to_timedelta((10 * risk).round(), unit="D")
    timestamp = pd.Timestamp("2020-01-01") + duration
    for y in duration, timestamp, timestamp.dt.date, timestamp.astype(str):
        with pytest.raises(ValueError, match="dates or times"):
            estimator.fit(X, container(y))


@pytest.mark.parametrize("cell", ["#DIV/0!", "Err:502", "?"])
def test_non_numeric_cell_is_named(data, X, risk, cell):
    risk, site = (column.astype(str).mask(X.index == 0, cell) for column in (risk, data.site))
    for estimator, predictors, y in [
        (w.PSVM(1), X, risk),
        (w.PSVM(1), X, site),
        (w.SIR(1), X, risk),
        (w.SIR(1), X.assign(site=site), data.y),
    ]:
        with pytest.raises(ValueError, match="na_values") as raised:
            estimator.fit(predictors, y)
        assert cell in str(raised.value)
    with pytest.warns(UserWarning, match="y holds numbers mixed with text"):
        read_sample(X, site)


@with_and_without_formula
def test_full_width_digits_are_parsed(data, formula):
    age = pd.Series(18 + np.arange(N_ROWS) % 40)
    X = pd.DataFrame({"age": age.astype(str).mask(age.index == 0, "１８")})
    assert_array_equal(read_sample(X, data.y, formula=formula).X[:, 0], age)


@pytest.mark.filterwarnings("error")
@with_and_without_formula
def test_width_variants_are_one_level(data, formula):
    X = pd.DataFrame({"region": ["east", "north", "ｎｏｒｔｈ", "ｶﾞｽ", "ガス"] * 60})
    sample = read_sample(X, data.y, formula=formula)
    assert sample.design.terms[0].levels == ("east", "north", "ガス")
    assert sample.X.sum(axis=0).tolist() == [120, 120]
    assert read_sample(X, data.y, formula="I(region == 'north')").X.sum() == 120
    with pytest.raises(ValueError, match="character width"):
        read_sample(data[NUMERIC_COLUMNS], X.region)


@with_and_without_formula
def test_case_variants_stay_distinct_with_a_warning(data, X, formula):
    genotype = pd.DataFrame({"genotype": ["AA", "Aa", "aa"] * 100})
    with pytest.warns(UserWarning, match="'genotype'.*letter case"):
        assert read_sample(genotype, data.y, formula=formula).X.shape[1] == 2
    with pytest.warns(UserWarning, match="y has.*letter case"):
        assert len(read_sample(X, genotype.genotype, formula=formula).classes) == 3


@with_and_without_formula
def test_latin1_bytes_are_levels_and_labels(data, X, formula):
    region = data.site.map({1: "nord", 2: "süd", 3: "söd"}).str.encode("latin-1")
    sample = read_sample({"region": region}, data.y, formula=formula)
    assert_array_equal(sample.X, np.c_[data.site == 3, data.site == 2])
    model = w.SIR(1, formula=formula).fit(X, region)
    assert model.score(X, region) == pytest.approx(np.mean(model.predict(X) == region))


def test_partly_labelled_stata_column_is_reported(data, X):
    age = read_labelled_column(np.minimum(50 + np.arange(N_ROWS) % 50, 90), {90: "90 or older"})
    table = X.assign(age=age)
    for predictors, formula in (table, None), (table, "."), (dd.from_pandas(table, 2), None):
        with pytest.raises(ValueError, match="'age'.*90 or older.*convert_categoricals"):
            read_sample(predictors, data.y, formula=formula, accept_large=True)
    for response_type in "any", "classes", "continuous":
        with pytest.raises(ValueError, match="90 or older.*convert_categoricals"):
            read_sample(X, age, response_type=response_type)
    assert read_sample(table, data.y, categorical=["age"]).X.shape[1] == 42
    unused_label = read_labelled_column(np.arange(N_ROWS) % 50, {99: "refused"})
    rating = read_labelled_column(np.arange(N_ROWS) % 5, {0: "never", 4: "always"})
    for column in unused_label, rating, age.cat.rename_categories(str):
        with pytest.warns(UserWarning, match="'age'.*convert_categoricals"):
            read_sample(X.assign(age=column), data.y)


ORDERED_CONTAINERS = {
    "pandas": lambda frame: frame,
    "polars": lambda frame: pl.from_pandas(frame.astype({"grade": str})).cast(
        {"grade": pl.Enum(GRADES)}
    ),
    "table": pa.Table.from_pandas,
    "record batch": pa.RecordBatch.from_pandas,
    "pandas on Arrow": lambda frame: pa.table(frame).to_pandas(types_mapper=pd.ArrowDtype),
}


@pytest.mark.parametrize("container", ORDERED_CONTAINERS)
def test_ordered_categorical_keeps_its_order(data, X, grade, container):
    table = ORDERED_CONTAINERS[container](X.assign(grade=grade))
    for formula in None, ".", "age + C(grade)":
        assert list(read_sample(table, data.y, formula=formula).design.terms[-1].levels) == GRADES
    for sample in [
        read_sample(X, table["grade"]),
        read_sample(X, ORDERED_CONTAINERS[container](grade.to_frame("grade"))),
        read_sample(table, formula="grade ~ ."),
        read_sample(table, formula="C(grade) ~ ."),
    ]:
        assert list(sample.design.class_order) == GRADES
        assert sample.classes.tolist() == sorted(GRADES)


def test_summary_and_plots_show_the_declared_class_order(X, grade):
    model = w.WPSVM(1).fit(X, grade)
    assert "low < mid < high" in str(model.summary())
    for plot in plots.response, plots.decision_regions, plots.predictors:
        ax = plot(model, X, grade, ax=Figure().subplots())
        assert [text.get_text() for text in ax.get_legend().get_texts()] == GRADES
    strip_heights = [collection.get_offsets()[:, 1].mean() for collection in ax.collections]
    assert_allclose(strip_heights, [0, 1, 2], atol=0.1)
