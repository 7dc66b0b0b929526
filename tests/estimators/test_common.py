"""Invariances and interface checks that apply to every estimator."""

import io
import pickle
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from helpers import align_signs, counting
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.base import clone, is_classifier

import wpsvm_nb as w
from wpsvm_nb.estimators.base import BaseTabularEstimator
from wpsvm_nb.estimators.sdr import BaseSDR

ESTIMATORS = [
    w.WPSVM(),
    w.WPSVM(loss="logistic"),
    w.PSVM(),
    w.KernelWPSVM(),
    w.KernelPSVM(),
    w.GradientWPSVM(),
    w.GradientPSVM(),
    w.WPSVMCV(lams=[10, 100], shrinkages=[0, 0.5]),
    w.SparseWPSVM(),
    w.SparsePSVM(),
    w.WPSVMClassifier(),
    w.WPSVMClassifier("rbf"),
    w.SIR(),
    w.SAVE(),
    w.PHD(),
    w.IHT(),
    w.Fourier(),
    w.MSVM(),
    w.StructuredMSVM(),
]
each_estimator = pytest.mark.parametrize("estimator", ESTIMATORS, ids=repr)
with_random_seeds = given(seed=st.integers(1, 2**31))
with_two_examples = settings(max_examples=2, derandomize=True, deadline=None)


def has_continuous_response(estimator):
    """Return True if `estimator` accepts a continuous response."""
    return estimator.response_kind in ("continuous", "any")


def make_data(estimator, seed, n=90):
    """Return X (n, 4), a response of the type that `estimator` takes, and the generator."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, 4))
    y = X[:, 0] + X[:, 1] ** 2 / 2 + 0.3 * rng.normal(size=n)
    return X, y if has_continuous_response(estimator) else 1 * (y > 0.6), rng


def compute_output(model, X):
    """Return the sufficient predictors of a reduction, or a classifier's probabilities."""
    return model.transform(X) if isinstance(model, BaseSDR) else model.predict_proba(X)


def predict_mean(model, X):
    """Return class probabilities, or the predicted mean of a continuous response."""
    return model.predict_proba(X) if is_classifier(model) else model.predict(X)


def fit_and_compute_output(estimator, X, y, X_new, **options):
    """Fit a clone of `estimator` to X and y, and return `compute_output` at `X_new`."""
    return compute_output(clone(estimator).fit(X, y, **options), X_new)


def test_every_public_estimator_is_listed():
    public = {name for name in w.__all__ if hasattr(getattr(w, name), "fit")}
    assert public == {type(estimator).__name__ for estimator in ESTIMATORS}


@each_estimator
def test_ancestors_are_one_chain_and_at_most_two_mixins(estimator):
    ancestors = [cls for cls in type(estimator).__mro__ if cls.__module__.startswith("wpsvm_nb")]
    chain = [cls for cls in ancestors if issubclass(cls, BaseTabularEstimator)]
    assert all(issubclass(child, parent) for child, parent in pairwise(chain))
    assert len(ancestors) - len(chain) <= 2


@each_estimator
@with_two_examples
@with_random_seeds
def test_fit_is_invariant_to_row_order_units_and_label_names(estimator, seed):
    X, y, rng = make_data(estimator, seed)
    expected, order = fit_and_compute_output(estimator, X, y, X), rng.permutation(len(X))
    assert_allclose(fit_and_compute_output(estimator, X[order], y[order], X), expected, atol=1e-4)
    Z = (X + rng.normal(size=4) * 100) * 10.0 ** rng.integers(-9, 10, 4)
    assert_allclose(fit_and_compute_output(estimator, Z, y, Z), expected, atol=1e-4)
    if has_continuous_response(estimator):
        assert_allclose(fit_and_compute_output(estimator, X, 1e6 * y - 3, X), expected, atol=1e-4)
    else:
        swapped = fit_and_compute_output(estimator, X, np.where(y, "a", "b"), X)
        if isinstance(estimator, BaseSDR):
            assert_allclose(align_signs(swapped, expected), expected, atol=1e-4)
        else:
            assert_allclose(swapped, expected[:, ::-1], atol=1e-4)


@each_estimator
@with_two_examples
@with_random_seeds
def test_frequency_weights_match_repeated_rows(estimator, seed):
    X, y, rng = make_data(estimator, seed)
    counts = rng.integers(0, 3, len(X))
    repeated = fit_and_compute_output(
        counting(estimator), X.repeat(counts, axis=0), y.repeat(counts), X
    )
    assert_allclose(
        fit_and_compute_output(counting(estimator), X, y, X, sample_weight=counts),
        repeated,
        atol=1e-4,
    )


@each_estimator
def test_fit_accepts_read_only_input_and_round_trips_through_pickle(estimator):
    X, y, _ = make_data(estimator, 0)
    weights = np.ones(len(X))
    for array in X, y, weights:
        array.flags.writeable = False
    frame = pd.DataFrame(X, columns=["<b>a</b>", "b_%", "$c$", "δ"], copy=False)
    model = clone(estimator).fit(frame, y, sample_weight=weights)
    assert_array_equal(
        compute_output(pickle.loads(pickle.dumps(model)), frame), compute_output(model, frame)
    )
    assert repr(clone(model)) == repr(estimator)
    with pytest.raises(ValueError, match="same order"):
        compute_output(model, frame.iloc[:, ::-1])


def make_degenerate_datasets(rng):
    """Return small or degenerate (X, y) pairs, by name."""
    X = rng.normal(size=(40, 3))
    y = X[:, 0] + rng.normal(size=40) > 0
    return {
        "two rows": (X[:2], [0, 1]),
        "five rows": (X[:5], [0, 1, 0, 1, 1]),
        "one positive": (X, X[:, 0] == X[:, 0].max()),
        "one column": (X[:, :1], y),
        "separable": (X + 100 * y[:, None], y),
        "tied": (X > 0, y),
        "two points": (np.c_[y, ~y], y),
        "contradictory": (np.r_[X, X], np.r_[y, ~y]),
        "rank one": (np.outer(X[:, 0], [1, 2, 0, -1]), y),
        "wide": (rng.normal(size=(12, 60)), np.arange(12) % 2),
        "outlier": (np.r_[X[1:], [[1e9, 0, 0]]], np.roll(y, -1)),
    }


DEGENERATE_DATASETS = make_degenerate_datasets(np.random.default_rng(0))


@each_estimator
@pytest.mark.filterwarnings("error", "ignore:.*clipped to")
@pytest.mark.parametrize("case", DEGENERATE_DATASETS)
def test_degenerate_data_gives_finite_output(estimator, case):
    X, y = DEGENERATE_DATASETS[case]
    model = clone(estimator).fit(X, y)
    assert np.isfinite(compute_output(model, X)).all() and np.isfinite(predict_mean(model, X)).all()


@each_estimator
def test_sparse_input_matches_dense_or_raises_as_tagged(estimator):
    X, y, _ = make_data(estimator, 0)
    if estimator.__sklearn_tags__().input_tags.sparse:
        actual, expected = (clone(estimator).fit(matrix, y) for matrix in (sparse.csc_array(X), X))
        np.testing.assert_allclose(
            actual.transform(sparse.coo_array(X)), expected.transform(X), atol=1e-7
        )
        return
    with pytest.raises(TypeError, match="toarray"):
        clone(estimator).fit(sparse.csr_array(X), y)


@each_estimator
@pytest.mark.filterwarnings("error")
def test_sampling_weights_are_scale_invariant(estimator):
    X, y, rng = make_data(estimator, 0)
    weights = rng.uniform(0.5, 1, len(X))
    expected = fit_and_compute_output(estimator, X, y, X, sample_weight=weights / weights.max())
    assert_allclose(
        fit_and_compute_output(estimator, X, y, X, sample_weight=1e200 * weights),
        expected,
        atol=1e-4,
    )


@each_estimator
def test_reordered_integer_column_names_raise(estimator):
    X, y, _ = make_data(estimator, 0)
    frame = pd.DataFrame(X, columns=[1, 2, 3, 4])
    model = clone(estimator).fit(frame, y)
    assert_allclose(compute_output(model, X), compute_output(model, frame), atol=1e-12)
    with pytest.raises(ValueError, match="same order"):
        compute_output(model, frame[[2, 1, 3, 4]])


@each_estimator
def test_masked_values_are_missing_values(estimator):
    X, y, _ = make_data(estimator, 0)
    masked = np.ma.masked_greater(X, 1.5)
    expected = fit_and_compute_output(estimator, masked.filled(np.nan), y, X)
    assert_allclose(fit_and_compute_output(estimator, masked, y, X), expected, atol=1e-8)
    with pytest.raises(ValueError, match="missing"):
        clone(estimator).fit(X, np.ma.array(y, mask=X[:, 0] > 1))


@pytest.mark.parametrize("estimator", [w.KernelWPSVM(2), w.KernelPSVM(2)], ids=repr)
def test_kernel_summary_lists_leading_eigenvalues(estimator):
    model = clone(estimator).fit(*make_data(estimator, 0)[:2])
    reported = [float(row[1]) for row in model.summary().tables[1].data[1:]]
    assert_allclose(reported, model.eigenvalues_[:2], rtol=1e-3)


def make_mixed_table(estimator, n, p):
    """Return X (n, p + 1) with correlated columns, a factor and missing values, and y."""
    rng = np.random.default_rng(n)
    X = pd.DataFrame(rng.normal(size=(n, p)) + 2 * rng.normal(size=(n, 1))).add_prefix("x")
    X["site"] = rng.choice(["a", "b", "c"], n)
    y = X.x0 + X.x1**2 / 4 + (X.site == "b") + rng.normal(size=n)
    return X.assign(x2=X.x2.mask(X.index < 5)), y if has_continuous_response(
        estimator
    ) else y > y.median()


@each_estimator
@pytest.mark.parametrize("n, p", [(60, 12), (300, 3)])
def test_decisions_resolve_every_auto_and_reproduce_the_fit(estimator, n, p):
    X, y = make_mixed_table(estimator, n, p)
    model = clone(estimator).fit(X, y)
    decisions, params = model.decisions_, model.get_params()
    unused = {"gamma", "n_landmarks"} if params.get("kernel") == "linear" else set()
    automatic = {
        name for name, value in params.items() if isinstance(value, str) and value == "auto"
    }
    # `decisions_` omits a decision without a reason, so this also requires a reason for each.
    assert automatic - unused <= set(decisions.index)
    # An unresolved "auto" would reproduce the fit trivially.
    assert not [value for value in decisions["value"] if isinstance(value, str) and value == "auto"]
    refitted = clone(model).set_params(**decisions["value"]).fit(X, y)
    assert_allclose(compute_output(refitted, X), compute_output(model, X), atol=1e-6)
    assert_allclose(predict_mean(refitted, X), predict_mean(model, X), atol=1e-3)


@pytest.mark.parametrize("estimator", [w.WPSVM(), w.KernelWPSVM(2), w.KernelPSVM(2)], ids=repr)
def test_setting_one_decision_reproduces_the_fit(estimator):
    X, y = make_mixed_table(estimator, 80, 12)
    model = clone(estimator).fit(X, y)
    assert model.shrinkage_ > 0
    for name, value in model.decisions_["value"].items():
        refitted = clone(model).set_params(**{name: value}).fit(X, y)
        assert_allclose(refitted.transform(X), model.transform(X), atol=1e-6, err_msg=name)


@each_estimator
def test_remove_data_preserves_outputs(estimator):
    model = clone(estimator).fit(*make_mixed_table(estimator, 333, 3))
    X = make_mixed_table(estimator, 40, 3)[0]
    before = compute_output(model, X), predict_mean(model, X)
    pickled = pickle.dumps(model.remove_data())
    assert_array_equal(compute_output(pickle.loads(pickled), X), before[0])
    assert_array_equal(predict_mean(pickle.loads(pickled), X), before[1])
    if isinstance(estimator, BaseSDR) and "kernel" not in estimator.get_params():
        assert not [a for a in find_pickled_arrays(pickled) if 333 in a.shape]


def find_pickled_arrays(pickled):
    """Return every array in the object that the bytes `pickled` encode."""
    found = []

    class Recorder(pickle.Pickler):
        def persistent_id(self, item):
            found.extend([item] if isinstance(item, np.ndarray) else [])

    Recorder(io.BytesIO()).dump(pickle.loads(pickled))
    return found


def test_kernel_model_pickles_training_rows_but_not_features():
    X, y = make_data(w.KernelWPSVM(), 0, n=2500)[:2]
    model = w.KernelWPSVM(pis=3).fit(X, y)
    assert (
        max(a.size for a in find_pickled_arrays(pickle.dumps(model)) if 2500 in a.shape) == X.size
    )
    assert model.problem_.U.shape == (2500, model.n_basis_)
    with pytest.raises(ValueError, match="remove_data"):
        model.remove_data().boundaries_at(0.5)
