"""Quoted names, response dtypes, transforms, contexts and unsupported syntax in formulas."""

import pickle
import threading
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.interpolate import BSpline
from sklearn.metrics import r2_score

from wpsvm_nb import PSVM, WPSVM, sweep
from wpsvm_nb.data import Formula, read_labels, read_sample

ROW_COUNT = 120
LIBRARIES = pytest.mark.parametrize("convert", [pd.DataFrame, pl.from_pandas, pa.table])
STATEFUL_CALLS = [
    "scale({})",
    "center({})",
    "standardize({})",
    "poly({}, 2)",
    "bs({}, df=4)",
    "cr({}, df=3)",
    "cc({}, df=3)",
    "scale(poly({}, 2))",
]


@pytest.fixture
def data():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.uniform(-2, 2, (ROW_COUNT, 2)), columns=["a", "b"])
    return frame.assign(y=(2 * frame.a - 2 * frame.b + rng.logistic(size=ROW_COUNT) > 0) * 1)


def standardize(column):
    """Return `column` with mean 0 and sample standard deviation 1."""
    return (column - column.mean()) / column.std()


@LIBRARIES
@pytest.mark.parametrize(
    "first, second",
    [
        ("a b", "a_b"),
        ("a b", "a-b"),
        ("a b c", "a b"),
        ("a", "class"),
        ("\N{MICRO SIGN}g", "\N{GREEK SMALL LETTER MU}g"),
        ("patient's age", "m² (total)"),
    ],
)
def test_quoted_names_have_separate_values_and_state(data, convert, first, second):
    table = convert(pd.DataFrame({first: data.a, second: 5 + 3 * data.b, "y": data.y}))
    rhs = f"scale(`{first}`) + scale(`{second}`) + I(`{first}` * `{first}` - `{second}`)"
    sample = read_sample(table, formula=f"y ~ {rhs}")
    expected = np.c_[standardize(data.a), standardize(data.b), data.a**2 - 5 - 3 * data.b]
    assert_allclose(sample.X, expected)
    assert_allclose(sample.design.transform(table[:3]), expected[:3])
    assert_allclose(
        read_labels(table, formula=f"{{`{first}` - `{second}`}} ~ y"), data.a - 5 - 3 * data.b
    )


def test_terms_keep_quoted_names(data):
    table = data.rename(columns={"a": "a b", "b": "a.b"})
    design = read_sample(table, formula="y ~ . - a.b + scale(`a.b`) + I(Q('a b') ** 2)").design
    assert design.columns == ("a b", "scale(`a.b`)", "I(Q('a b') ** 2)")


@LIBRARIES
@pytest.mark.parametrize("dtype", ["int8", "uint8", "uint64", "Int8", "float32", str, Decimal])
def test_arithmetic_does_not_depend_on_dtype(data, convert, dtype):
    scores = (90 + 15 * data[["a", "b"]]).round().astype(int)
    stored = scores.map(Decimal) if dtype is Decimal else scores.astype(dtype)
    table = convert(stored.assign(y=data.y))
    for code in ["a + b", "a - b", "a * 2", "-a", "np.log(a)", "a > b", "a == 100"]:
        expected = eval(code, {"np": np, **scores}).to_numpy(float)
        assert_allclose(read_labels(table, formula=f"I({code}) ~ y").astype(float), expected)
    assert_allclose(
        read_sample(table, formula="y ~ I(a + b)", clip=None).X[:, 0], scores.a + scores.b
    )


def test_fit_and_score_avoid_int8_overflow(data):
    table = data.assign(before=(90 + 9 * data.a).round(), after=(90 + 9 * data.b).round())
    narrow = table.astype({"before": "int8", "after": "int8"})
    expected = PSVM(1).fit(data[["a", "b"]], table.before + table.after)
    model = PSVM.from_formula("I(before + after) ~ a + b", narrow, n_components=1)
    assert_allclose(model.predict(narrow), expected.predict(data[["a", "b"]]), rtol=1e-6)
    assert model.score(narrow) > 0.99


def test_response_keeps_integer_labels_and_text_codes(data):
    assert read_labels(data, formula="I(1 - y) ~ a").dtype.kind == "i"
    assert_array_equal(read_labels(data.astype({"y": str}), formula="I(y == '1') ~ a"), data.y == 1)


@pytest.mark.parametrize("response", ["grade", "C(grade)", "I(grade)", "C(Q('grade'))"])
@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_ordered_response_keeps_its_order(data, response, library):
    order = ("low", "medium", "high")
    table = data.assign(grade=pd.cut(data.a, 3, labels=order))
    table.loc[0, "grade"] = np.nan
    if library == "polars":
        table = pl.from_pandas(table).cast({"grade": pl.Enum(order)})
    assert read_sample(table, formula=f"{response} ~ b").design.class_order == order
    is_high = read_labels(table, formula="I(grade > 'medium') ~ b")
    assert_array_equal(is_high[1:], pd.cut(data.a, 3, labels=False)[1:] == 2)


def test_context_with_modules_and_lambdas_is_picklable(data):
    context = {"pd": pd, "halve": lambda x: x / 2, "unused": threading.Lock()}
    formula = Formula("y ~ halve(a) + pd.cut(b, [-9, 0, 9])", context=context)
    model = WPSVM(1, formula=formula).fit(data)
    restored = pickle.loads(pickle.dumps(model))
    assert restored.formula.context["pd"] is pd
    assert_allclose(restored.predict_proba(data), model.predict_proba(data))


@pytest.mark.parametrize("call", STATEFUL_CALLS)
def test_transform_reports_infinity_and_drops_undefined_rows(data, call):
    formula = f"y ~ b + {call.format('log(a)')}"
    with pytest.raises(ValueError, match="has infinity"):
        read_sample(data.assign(a=data.a.clip(lower=0)), formula=formula)
    sample = read_sample(data, formula=formula, clip=None)
    assert_allclose(sample.X, read_sample(data[data.a > 0], formula=formula, clip=None).X)
    encoded = sample.design.transform(data[:3].assign(a=[0, -1, 1]))
    assert np.isnan(encoded[:2]).all() and np.isfinite(encoded[2]).all()


@pytest.mark.parametrize("option, bound", [("", 0), (", extrapolation='extend'", np.inf)])
def test_bspline_outside_training_range_matches_scipy(data, option, bound):
    design = read_sample(data, formula=f"y ~ bs(a, df=4{option})").design
    low, high, new = data.a.min(), data.a.max(), np.array([-5.0, 0, 5])
    spline = BSpline([*[low] * 4, data.a.median(), *[high] * 4], np.eye(5), 3)
    expected = spline(new.clip(low - bound, high + bound))[:, 1:]
    assert_allclose(design.transform(pd.DataFrame({"a": new})), expected, atol=1e-10)


@pytest.mark.parametrize("spline", ["bs", "cr", "cc"])
def test_sweep_scores_spline_formula(data, spline):
    estimator = WPSVM(1, formula=f"y ~ {spline}(a, df=4) + b")
    assert np.isfinite(sweep(estimator, data, None, {"lam": [10]}, cv=3)["score"]).all()


@pytest.mark.parametrize(
    "formula, message",
    [
        ("Surv(a, y) ~ b", "censored.*not supported"),
        ("cbind(a, y) ~ b", "several columns is not supported"),
        ("a + y ~ b", "several columns is not supported"),
        ("y - a ~ b", "several columns is not supported"),
        ("np.c_[a, y] ~ b", "several columns is not supported"),
        ("y - offset(a) ~ b", "offset is not supported"),
        ("y ~ b + offset(log(a))", "offset is not supported"),
        ("y ~ a + (1 | b)", "random effects.*not supported"),
        ("y ~ (1 + a || b)", "random effects.*not supported"),
        ("y ~ ns(a, 3)", "`ns` is not a column of the data or a supported function"),
        ("log(`c d`) ~ a", "`c d` is not a column"),
    ],
)
def test_unsupported_syntax_is_rejected(data, formula, message):
    with pytest.raises(ValueError, match=message):
        WPSVM.from_formula(formula, data)


def test_unsupported_syntax_check_ignores_user_names(data):
    formula = Formula("y ~ offset(a) + `Surv(b) | c`", context={"offset": np.negative})
    sample = read_sample(data.rename(columns={"b": "Surv(b) | c"}), formula=formula)
    assert_allclose(sample.X, np.c_[-data.a, data.b])


@pytest.mark.parametrize("groups", [("design", "site"), [("design", "site"), ("design", "wave")]])
def test_tuple_selects_multiindex_column(data, groups):
    rows = np.arange(ROW_COUNT)
    metadata = pd.DataFrame({"weight": 1.0 + rows % 3, "site": rows // 4, "wave": rows // 8})
    X = data[["a", "b"]]
    table = pd.concat({"measure": X, "design": metadata}, axis=1)
    if isinstance(groups, tuple):
        table = table.drop(columns=[("design", "wave")])
    expected = WPSVM(1).fit(X, data.y, metadata.weight, metadata.site)
    model = WPSVM(1).fit(table, data.y, ("design", "weight"), groups)
    assert_allclose(model.components_, expected.components_)
    expected_score = expected.score(X, data.y, metadata.weight)
    assert model.score(table, data.y, ("design", "weight")) == pytest.approx(expected_score)
    results = sweep(model, table, data.y, {"lam": [10]}, sample_weight=("design", "weight"))
    assert np.isfinite(results["score"]).all()
    for name in ["design", ("design", "absent")]:
        with pytest.raises(ValueError, match="not among the columns"):
            model.fit(table, data.y, name)


def test_score_uses_the_training_state_of_the_response(data):
    table = data.assign(t=10 + data.a + data.y)
    model = PSVM.from_formula("scale(t) ~ a + b", table, n_components=1)
    restored, new = pickle.loads(pickle.dumps(model)), table[table.a > 0]
    expected = r2_score(standardize(table.t)[new.index], model.predict(new))
    assert restored.score(new) == pytest.approx(expected)


@pytest.mark.parametrize("response", ["I(code == '1')", "I(grade > 'low')"])
def test_score_uses_the_training_dtypes_of_the_response(data, response):
    grade = pd.Categorical.from_codes(data.y, ["low", "high"], ordered=True)
    table = data.assign(code=data.y.astype(str), grade=grade)
    model = WPSVM.from_formula(f"{response} ~ a + b", table, n_components=1)
    expected = np.mean(model.predict(table) == data.y)
    assert model.score(table.astype({"code": int, "grade": str})) == pytest.approx(expected)
