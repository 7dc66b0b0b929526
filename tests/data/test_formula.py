"""A formula gives the same fit as manually encoded columns."""

import pickle
import subprocess
import sys

import formulaic
import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

from wpsvm_nb import MSVM, PSVM, WPSVM
from wpsvm_nb.data import read_sample


@pytest.fixture
def data():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"a": rng.normal(size=600), "my size": rng.lognormal(size=600)})
    frame["b"] = rng.choice(["p", "q", "r"], 600)
    frame["t"] = 2 * frame.a + 2 * (frame.b == "q") + rng.logistic(size=600)
    frame["y"] = np.where(frame.t > 0, "yes", "no")
    return frame.set_axis(np.arange(600) // 2)


def encode_manually(frame):
    """Return the expected columns of "a + np.log(`my size`) + C(b)" on `frame`."""
    return np.c_[frame.a, np.log(frame["my size"]), frame.b == "q", frame.b == "r"]


@pytest.mark.parametrize("response", ["y", "C(y)", "I(t > 0)"])
@pytest.mark.parametrize("suffix", ["", " - 1"])
def test_formula_fit_matches_manual_encoding(data, response, suffix):
    model = WPSVM.from_formula(f"{response} ~ a + np.log(`my size`) + C(b){suffix}", data)
    reference = WPSVM().fit(encode_manually(data), data.y)
    np.testing.assert_allclose(model.coef_, reference.coef_, atol=1e-8)
    new = data[data.b == "r"].drop(columns=["y", "t"]).iloc[:, ::-1]
    np.testing.assert_allclose(
        pickle.loads(pickle.dumps(model)).transform(new), reference.transform(encode_manually(new))
    )
    factor = model.inference().predictor_tests.loc["C(b)"]
    assert factor.statistic == pytest.approx(reference.inference().group_test([2, 3]).statistic)


def test_factor_test_is_invariant_to_the_reference_level(data):
    tests = [
        WPSVM.from_formula(f"y ~ a + C(b, contr.treatment('{level}'))", data)
        .inference()
        .predictor_tests
        for level in "pq"
    ]
    np.testing.assert_allclose(tests[0].statistic, tests[1].statistic, rtol=1e-6)


def test_incomplete_rows_are_dropped_with_their_weights(data):
    data["w"], data["unused"] = np.arange(600) % 3 + 1, np.nan
    data.iloc[:5, 0], data.iloc[5:8, 2], data.iloc[8:10, 4] = np.nan, None, None
    before = data.copy()
    model = WPSVM.from_formula("y ~ scale(a) + b", data, sample_weight="w", lam=50)
    complete = WPSVM.from_formula("y ~ scale(a) + b", data[10:], sample_weight=data.w[10:], lam=50)
    np.testing.assert_allclose(model.coef_, complete.coef_)
    assert model.lam_ == 50 and "Incomplete rows dropped:" in str(model.summary())
    pd.testing.assert_frame_equal(data, before)
    with pytest.raises(ValueError, match="'a' has missing"):
        WPSVM.from_formula("y ~ a + b", data, missing="raise")
    Z = model.transform(data)
    assert np.isnan(Z[:8]).all()
    np.testing.assert_allclose(Z[8:], complete.transform(data[8:]))
    strict = WPSVM.from_formula("y ~ a + b", data[10:], missing="raise")
    with pytest.raises(ValueError, match="'a' has missing"):
        strict.transform(data)


def test_other_frame_types_context_and_pandas_output(data):
    columns = data[["a", "b", "t"]].to_dict("list")
    expected = PSVM.from_formula("t ~ .", data[["a", "b", "t"]]).coef_
    for frame in (columns, pl.DataFrame(columns)):
        np.testing.assert_allclose(PSVM.from_formula("t ~ a + b", frame).coef_, expected)
    model = PSVM.from_formula("t ~ same(a) + b", data, context={"same": np.positive})
    np.testing.assert_allclose(model.coef_, expected)
    assert model.set_output(transform="pandas").transform(data[7:9]).index.tolist() == [3, 4]
    model.set_params(formula=None)
    assert model.fit(encode_manually(data), data.t).transform(encode_manually(data)).shape[0] == 600


@pytest.mark.parametrize(
    "formula, message",
    [
        ("a + b", "one response"),
        ("y + t ~ a", "one response"),
        ("y ~ 1", "no predictors"),
        ("y ~ a + (", "Cannot read"),
        ("y ~ age", "age"),
        ("t ~ a", "continuous"),
        ("y:b ~ a", "one response"),
        ("y ~ a + y", "response among"),
        ("y ~ np.log(b)", "'b' hold text"),
        ("y ~ np.log(a - a)", "infinity"),
        ("y ~ I(a - a.mean())", "a.mean.*other rows"),
        ("y ~ I(a > a.median())", "other rows"),
        ("y ~ a.rank()", "other rows"),
    ],
)
def test_invalid_formula_raises(data, formula, message):
    with pytest.raises(ValueError, match=message):
        WPSVM.from_formula(formula, data)


def test_invalid_new_rows_raise(data):
    model = WPSVM.from_formula("y ~ a + b", data)
    for new, message in [
        (data.assign(a="high"), "'a' held numbers.*'high'"),
        (data.drop(columns="a"), "`a`"),
        (encode_manually(data), "data frame"),
    ]:
        with pytest.raises(ValueError, match=message):
            model.transform(new)


def test_nullable_columns_give_the_same_fit(data):
    formula, nullable = "y ~ a + b", data.convert_dtypes()
    expected = WPSVM.from_formula(formula, data).transform(data)
    np.testing.assert_allclose(WPSVM.from_formula(formula, nullable).transform(nullable), expected)


def test_formula_applies_to_later_batches(data):
    options = {"n_components": 1, "loss": "least_squares"}
    model = WPSVM.from_formula("y ~ a + b", data[:300], **options)
    model.partial_fit(data[300:], data.y[300:])
    full_fit = WPSVM.from_formula("y ~ a + b", data, **options)
    np.testing.assert_allclose(model.transform(data), full_fit.transform(data), atol=1e-8)


@pytest.mark.parametrize(
    "rhs",
    [
        "a * b",
        "a:b",
        "b:C(t > 0)",
        "C(b, contr.sum) * scale(a)",
        "C(b, levels=['r', 'p', 'q']) + poly(a, 2)",
        "bs(a, df=4) + cr(`my size`, df=3) + I(b == 'q')",
    ],
)
def test_columns_match_formulaic(data, rhs):
    sample = read_sample(data, formula=f"y ~ {rhs}")
    expected = formulaic.model_matrix(rhs, data.reset_index(drop=True)).iloc[:, 1:]
    assert sample.design.columns == tuple(expected.columns)
    np.testing.assert_allclose(sample.X, expected.to_numpy(float), atol=1e-12)
    np.testing.assert_allclose(sample.design.transform(data[5:6]), sample.X[5:6], atol=1e-12)


def test_unseen_level_gets_the_mean_intercept_and_slope(data):
    design = read_sample(data, formula="y ~ a * b").design
    fractions = data.b.value_counts(normalize=True)
    expected = sum(
        fraction * design.transform(data.assign(b=level)) for level, fraction in fractions.items()
    )
    with pytest.warns(UserWarning, match="'b'.*'elsewhere'"):
        np.testing.assert_allclose(design.transform(data.assign(b="elsewhere")), expected)


def test_undefined_term_drops_its_row(data):
    model = WPSVM.from_formula("y ~ np.sqrt(a) + scale(`my size`)", data, n_components=1)
    positive = data[data.a >= 0]
    expected = WPSVM(1).fit(np.c_[np.sqrt(positive.a), positive["my size"]], positive.y)
    Z = model.transform(data)[:, 0]
    assert np.array_equal(np.isnan(Z), data.a < 0)
    other = expected.transform(np.c_[np.sqrt(positive.a), positive["my size"]])[:, 0]
    np.testing.assert_allclose(Z[data.a >= 0], other, atol=1e-6)


def test_options_survive_clone_and_pickle(data):
    model = WPSVM.from_formula("y ~ f(a) + b", data, "raise", context={"f": np.tanh})
    restored = pickle.loads(pickle.dumps(clone(model)))
    np.testing.assert_allclose(restored.fit(data).components_, model.components_)
    with pytest.raises(ValueError, match="'a' has missing"):
        restored.fit(data.assign(a=np.nan))


@pytest.mark.parametrize("formula", ["y ~ a + b", "a + b", "~ a + b"])
def test_unused_column_does_not_leak(data, formula):
    def compute_accuracy(model, X):
        return cross_val_score(make_pipeline(model, LogisticRegression()), X, data.y, cv=3)

    expected = compute_accuracy(WPSVM(1), data[["a", "b"]])
    np.testing.assert_allclose(compute_accuracy(WPSVM(1, formula=formula), data), expected)
    np.testing.assert_allclose(
        compute_accuracy(WPSVM(1, formula=formula), data[["t", "b", "a"]]), expected
    )


def test_dot_excludes_the_column_passed_as_y(data):
    assert read_sample(data[["a", "y"]], data.y, formula=".").design.columns == ("a",)


def test_numeric_factor_accepts_an_unseen_text_level(data):
    design = read_sample(data.assign(k=np.arange(600) % 3), formula="y ~ C(k)").design
    with pytest.warns(UserWarning, match="'other'"):
        actual = design.transform(pd.DataFrame({"k": ["2", "other"]}))
    np.testing.assert_allclose(actual, [[0, 1], [1 / 3, 1 / 3]])


def test_y_must_agree_with_the_formula(data):
    with pytest.raises(ValueError, match="differs from the formula's response"):
        PSVM(formula="np.exp(t) ~ a").fit(data, data.t)
    renamed = WPSVM(formula="y ~ a + b").fit(data, data.y == "yes")
    np.testing.assert_allclose(renamed.coef_, WPSVM.from_formula("y ~ a + b", data).coef_)


def test_formulaic_is_imported_only_for_a_formula():
    code = (
        "import sys, pandas, wpsvm_nb.data;"
        "wpsvm_nb.data.read_sample(pandas.DataFrame({'a': list('pqpq')}), [0, 0, 1, 1]);"
        "assert 'formulaic' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_incomplete_rows_get_no_label_and_are_not_scored(data):
    data.iloc[:5, 0] = np.nan
    model = MSVM.from_formula("y ~ a + b", data[:200], lam=0.01)
    labels = model.predict(data)
    assert pd.isna(labels[:5]).all() and np.isnan(model.predict_proba(data)[:5]).all()
    assert labels[5:].tolist() == model.predict(data[5:]).tolist()
    assert model.score(data, data.y) == np.mean(labels[5:] == data.y[5:])
