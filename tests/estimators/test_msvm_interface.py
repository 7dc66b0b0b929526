"""The interface of MSVM and StructuredMSVM: inputs, invariances, errors and refits."""

import pickle
import signal
import threading
import tracemalloc

import numpy as np
import pandas as pd
import polars as pl
import pytest
from joblib import parallel_config
from msvm_helpers import MODELS, X_NEW, X, make_fast_model, make_mixed_frame, y
from scipy import sparse
from sklearn.base import clone
from sklearn.model_selection import GroupKFold, KFold
from sklearn.utils.estimator_checks import parametrize_with_checks

from wpsvm_nb import MSVM, StructuredMSVM
from wpsvm_nb.datasets import make_toy
from wpsvm_nb.solvers.multicategory import factorization, proximal_newton


@pytest.mark.filterwarnings("ignore:rule='argmax' never")
@parametrize_with_checks(
    [
        MSVM(1e-2, cv=2, weight_type="frequency"),
        MSVM(1e-2, "linear", rule="argmax", weight_type="frequency"),
        make_fast_model(lam=1e-3, n_lam_theta=3, weight_type="frequency"),
    ]
)
def test_scikit_learn_estimator_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("model", MODELS, ids=["gaussian", "linear", "structured"])
def test_fit_is_invariant_to_order_units_labels_weights_and_jobs(model):
    rng = np.random.default_rng(0)
    counts, names = rng.integers(0, 4, len(X)), np.array(["", "c", "a", "b"])
    order = rng.permutation(np.repeat(np.arange(len(X)), counts))

    def change_units(rows):
        return (rows + [1e6, 0]) * [1e-9, -1e9]

    model = clone(model).set_params(weight_type="frequency")
    weighted = pickle.loads(pickle.dumps(clone(model).fit(X, y, counts)))
    with parallel_config("threading"):
        repeated = (
            clone(model).set_params(n_jobs=2).fit(change_units(X.iloc[order]), names[y[order]])
        )
    for method in ("scores", "predict_proba"):
        a, b = getattr(weighted, method)(X_NEW), getattr(repeated, method)(change_units(X_NEW))
        np.testing.assert_allclose(a, b[:, [2, 0, 1]], atol=1e-3)


def test_at_matches_refit_and_does_not_mutate_model():
    model = make_fast_model(lam="auto").fit(X, y)
    before, lam_theta = model.predict_proba(X_NEW), model.theta_path_.index[2]
    updated, refitted = (
        model.at(lam_theta),
        make_fast_model(lam="auto", lam_theta=lam_theta).fit(X, y),
    )
    np.testing.assert_allclose(updated.theta_, model.theta_path_.iloc[2], atol=1e-6)
    np.testing.assert_allclose(
        updated.predict_proba(X_NEW), refitted.predict_proba(X_NEW), atol=1e-12
    )
    np.testing.assert_array_equal(model.predict_proba(X_NEW), before)
    empty = model.at(1e3)
    assert not empty.get_support().any() and "No component" in str(empty.summary())
    np.testing.assert_allclose(empty.predict_proba(X_NEW)[0], np.bincount(y)[1:] / len(y))


@pytest.mark.parametrize(
    "model",
    [MSVM(1e-3, cv=2), make_fast_model(interactions=True, screen=3)],
    ids=["plain", "structured"],
)
def test_categorical_encodings_give_equal_scores(model):
    frame, labels = make_mixed_frame(60)
    copy, codes = frame.copy(), frame.assign(site=pd.factorize(frame.site, sort=True)[0])
    expected = clone(model).fit(frame, labels).scores(frame)
    polars = pl.DataFrame(frame.to_dict("list"))
    encodings = [
        (frame.astype({"site": "category", "dose": "Float64"}), "auto"),
        (frame.astype({"site": object}), ["site"]),
        (polars, "auto"),
        (polars.cast({"site": pl.Categorical}), "auto"),
        (frame.to_numpy(), [1]),
        (codes.to_numpy(), [1]),
    ]
    for rows, categorical in encodings:
        fitted = clone(model).set_params(categorical=categorical).fit(rows, labels)
        np.testing.assert_allclose(fitted.scores(rows), expected, atol=1e-6)
    pd.testing.assert_frame_equal(frame, copy)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "model", [MSVM(), MSVM(kernel="linear"), StructuredMSVM(n_lam_theta=3)], ids=repr
)
@pytest.mark.parametrize(
    "rows, labels",
    [
        ([[0.0], [1.0]], [0, 1]),
        (np.ones((9, 2)), np.arange(9) % 3),
        (np.outer(np.arange(12), [1, 1, 2]), [0] * 9 + [1, 1, 2]),
    ],
    ids=["tiny", "constant", "collinear with rare classes"],
)
def test_degenerate_data_reaches_tolerance(model, rows, labels):
    fitted = clone(model).fit(rows, labels)
    assert fitted.gap_ <= 1e-8 and np.allclose(fitted.predict_proba(rows).sum(axis=1), 1)


def test_cv_splitter_changes_validation_loss():
    splits = list(GroupKFold(3).split(X, y, np.arange(len(y)) // 10))
    losses = {MSVM(1e-3, cv=cv).fit(X, y).lam_scores_.loss.item() for cv in (3, KFold(3), splits)}
    assert len(losses) == 3


@pytest.mark.parametrize(
    "params, arguments, message",
    [
        ({}, {"X": X.assign(x2=["1.5", "2", "?"] * 30)}, "'x2'.*numbers mixed with text"),
        ({}, {"X": X.assign(x2=[f"id{i}" for i in range(90)])}, "'x2'.*identifier"),
        ({"interactions": -1}, {}, "interactions"),
        ({"n_basis": 0}, {}, "n_basis"),
        ({}, {"X": sparse.csr_array(X)}, "toarray"),
        ({}, {"y": np.ones(90)}, "one class"),
        ({}, {"y": np.arange(90)}, "too few rows"),
        ({}, {"true_proba": np.ones((90, 3))}, "true_proba"),
        ({"cost": np.ones((3, 3))}, {}, "zero on the diagonal"),
        ({"cost": pd.DataFrame(1 - np.eye(3), [3, 2, "1"], [3, 2, 1])}, {}, "Label the rows"),
        ({"interactions": [("x1", "x3")]}, {}, "'x3'"),
        ({"interactions": ("x1", "x2")}, {}, "pairs"),
        ({"categorical": [2]}, {}, "categorical"),
        ({"cv": [(np.flatnonzero(y > 1), np.flatnonzero(y == 1))]}, {}, "every class"),
        ({"solver": "smo"}, {}, "Unknown solver"),
    ],
)
def test_invalid_input_raises_and_sets_no_attributes(params, arguments, message):
    model = make_fast_model(**params)
    with pytest.raises((ValueError, TypeError), match=message):
        model.fit(**{"X": X, "y": y} | arguments)
    assert vars(model).keys() == model.get_params().keys()


@pytest.mark.parametrize(
    "model, shape",
    [
        (MSVM(n_basis=None), (20_000, 2)),
        (StructuredMSVM(n_basis=None), (20_000, 2)),
        (StructuredMSVM(interactions=True), (30, 3000)),
    ],
)
def test_oversized_problem_raises_before_allocation(model, shape):
    rows = np.random.default_rng(0).random(shape)
    tracemalloc.start()
    with pytest.raises(ValueError, match="the limit is"):
        model.fit(rows, np.arange(len(rows)) % 3)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20e6


def test_linear_kernel_exceeds_exact_row_limit():
    assert MSVM(1e-3, "linear", cv=2).fit(*make_toy(20_000, 0)).score(*make_toy(5000, 1)) > 0.58


def test_interrupt_does_not_wait_for_factorization(monkeypatch):
    model, release, finished = MSVM(1e-3, cv=2).fit(X, y), threading.Event(), []
    before = model.scores(X)

    def interrupt_and_block(*system):
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        finished.append(release.wait(30))

    monkeypatch.setattr(factorization, "MIN_THREADED_ORDER", 0)
    monkeypatch.setattr(proximal_newton, "_solve_newton_system", interrupt_and_block)
    with pytest.raises(KeyboardInterrupt):
        model.fit(X[["x1"]], y)
    assert not finished
    release.set()
    np.testing.assert_array_equal(model.scores(X), before)


def test_summary_escapes_column_names():
    summary = make_fast_model().fit(X.rename(columns={"x1": "<b>a_$"}), y).summary()
    assert "<b>a_$" in summary.as_text() and "<b>" not in summary.as_html()
    assert r"a\_\$" in summary.as_latex()


@pytest.mark.parametrize(
    "model", [*MODELS, StructuredMSVM(), StructuredMSVM(criterion="hinge")], ids=repr
)
def test_decisions_and_remove_data_preserve_predictions(model):
    first = clone(model).fit(X, y)
    refitted = clone(model).set_params(**first.decisions_["value"]).fit(X, y)
    assert refitted.decisions_.empty
    np.testing.assert_allclose(refitted.scores(X_NEW), first.scores(X_NEW), atol=1e-6)
    expected, size = first.predict_proba(X_NEW), len(pickle.dumps(first))
    atol = 1e-5 if model.criterion == "hinge" else 1e-7  # warm and cold simplex round differently
    np.testing.assert_allclose(refitted.predict_proba(X_NEW), expected, atol=atol)
    assert len(pickle.dumps(first.remove_data())) < size
    np.testing.assert_array_equal(first.predict_proba(X_NEW), expected)


@pytest.mark.parametrize(
    "model", [MSVM(1e-3), MSVM(1e-3, "linear"), make_fast_model(lam_theta=0, n_basis=50)], ids=repr
)
@pytest.mark.parametrize("levels", [["lung", "bone"], ["lung", "bone", "skin"]])
def test_unseen_level_scores_as_mean_of_known_levels(model, levels):
    frame, labels = make_mixed_frame(150)
    frame, labels = frame[frame.site.isin(levels)], labels[frame.site.isin(levels)]
    fitted, fractions = clone(model).fit(frame, labels), frame.site.value_counts(normalize=True)
    expected = sum(fractions[site] * fitted.scores(frame.assign(site=site)) for site in levels)
    with pytest.warns(UserWarning, match="new"):
        np.testing.assert_allclose(fitted.scores(frame.assign(site="new")), expected, atol=1e-6)
