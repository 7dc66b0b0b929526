"""Estimators give the in-memory results on sparse matrices and Dask collections."""

import os
import pickle
import signal
import sys
import tracemalloc
from functools import partial

import dask
import dask.array as da
import dask.dataframe as dd
import numpy as np
import pytest
from large_input_helpers import (
    FORMATS,
    assert_matches_dense_fit,
    disable_densification,  # noqa: F401 (autouse fixture)
    make_indicator_table,
    make_numeric_frame,
    make_sparse_regression,
)
from scipy import sparse
from sklearn.base import clone

from wpsvm_nb import (
    IHT,
    PHD,
    PSVM,
    SAVE,
    SIR,
    WPSVM,
    WPSVMCV,
    SparseWPSVM,
    sweep,
)
from wpsvm_nb.features import whitening
from wpsvm_nb.linalg.operators import AffineOperator


@pytest.mark.parametrize("input_format", ["sparse", "array"])
@pytest.mark.parametrize(
    "model",
    [
        WPSVM(pis=5),
        WPSVM("bic", pis=5, shrinkage=0.2),
        WPSVM(1, pis=3, loss="logistic"),
        WPSVM(1, pis=3, loss="least_squares"),
        WPSVMCV(1, lams=[10, 100], shrinkages=[0], cv=2, pis=3),
        SparseWPSVM(1, penalty=0.3, pis=3),
        PSVM(2, n_cuts=4),
        PSVM(1, n_cuts=3, loss="quantile"),
        *(SIR(), SAVE(), PHD(), IHT()),
    ],
    ids=repr,
)
def test_linear_reductions_match_the_dense_fit(model, input_format):
    X, f = make_sparse_regression()
    y = f if model.response_kind in ("continuous", "any") else f > 0.5
    actual, _ = assert_matches_dense_fit(model, FORMATS[input_format](X.toarray()), X.toarray(), y)
    assert np.max(getattr(actual, "gap_", 0)) <= 1e-8


@pytest.mark.parametrize("input_format", FORMATS)
def test_ill_conditioned_columns_weights_and_three_classes_match_the_dense_fit(input_format):
    X, f = make_sparse_regression()
    X, rng = X.toarray(), np.random.default_rng(1)
    X[:, 5], X[:, 6] = 1e7 + rng.normal(size=len(X)), X[:, 0] + X[:, 1]
    X[rng.random(len(X)) < 0.05, 2] = np.nan
    X[:, 7] *= 1e-150
    weights = rng.integers(0, 4, len(X))
    X = np.c_[X, np.zeros(len(X))]
    y = np.array(["a", "b", "c"])[np.digitize(f, [0, 1])]
    actual, expected = assert_matches_dense_fit(
        WPSVM(2, pis=3), FORMATS[input_format](X), X, y, sample_weight=weights
    )
    assert isinstance(actual.problem_[0].U, AffineOperator)
    assert actual.design_.columns == expected.design_.columns
    assert actual.score(FORMATS[input_format](X), y) == expected.score(X, y)


@pytest.mark.parametrize("input_format", FORMATS)
def test_summary_and_probabilities_match_the_dense_fit(input_format):
    X, f = make_sparse_regression(5000, 6)
    large, X = FORMATS[input_format](X.toarray()), X.toarray()
    actual, expected = assert_matches_dense_fit(WPSVM(pis=6), large, X, f > 0.5)
    assert str(actual.summary()) == str(expected.summary())
    actual = pickle.loads(pickle.dumps(actual.remove_data()))
    np.testing.assert_allclose(actual.predict_proba(large), expected.predict_proba(X), atol=1e-6)


def test_tall_sparse_matrix_is_never_densified():
    X, f = make_sparse_regression(200_000, 60, 0.05)
    model = WPSVM(1, pis=4).fit(X[:20_000], f[:20_000] > 0.2)  # compiles
    tracemalloc.start()
    model.fit(X, f > 0.2).transform(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * 200_000 * 60  # which a dense copy alone would take


@pytest.mark.skipif(sys.platform != "linux", reason="a worker ends itself by a signal")
def test_memory_limited_cluster_survives_losing_a_worker(tmp_path):
    from distributed import Client, LocalCluster

    n, p, n_partitions, memory_limit, reads = 1_200_000, 70, 24, 650e6, tmp_path / "reads"
    parent_pid = os.getpid()

    def load_partition(k):
        if k == 11 and os.getpid() != parent_pid:
            with open(reads, "ab") as log:
                log.write(b".")
            if reads.stat().st_size == 6:  # in one of the solver's passes
                os.kill(os.getpid(), signal.SIGKILL)
        return np.random.default_rng(k).random((n // n_partitions, p))

    X = np.vstack([load_partition(k) for k in range(n_partitions)])
    y = X[:, 0] - X[:, 1] + 0.3 * np.random.default_rng(99).normal(size=n) > 0
    expected = WPSVM(1, pis=2).fit(X, y).remove_data()
    scores = expected.transform(X[-1000:])
    assert X.nbytes > memory_limit
    del X
    chunks = [
        da.from_delayed(dask.delayed(load_partition)(k), (n // n_partitions, p), float)
        for k in range(n_partitions)
    ]
    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    # A worker that paused near its memory limit would wait for ever, having nothing to spill.
    with (
        dask.config.set({"distributed.worker.memory.pause": False}),
        LocalCluster(n_workers=2, memory_limit=memory_limit, silence_logs=50, **options) as cluster,
        Client(cluster) as client,
    ):
        before = set(client.run(os.getpid).values())
        actual = WPSVM(1, pis=2).fit(da.concatenate(chunks), y)
        np.testing.assert_allclose(actual.transform(chunks[-1])[-1000:], scores, atol=1e-8)
        assert len(before - set(client.run(os.getpid).values())) == 1
        subset, labels = da.concatenate(chunks[:2])[:, :4], y[: 2 * n // n_partitions]
        assert str(WPSVM().fit(subset, labels).summary()) == str(
            WPSVM().fit(subset.compute(), labels).summary()
        )
    assert actual.gap_.max() <= 1e-8 and reads.stat().st_size <= 14
    np.testing.assert_allclose(actual.coef_, expected.coef_, atol=1e-8)


@pytest.mark.parametrize("input_format", FORMATS)
def test_shrinkage_scales_indicators_equally_in_every_format(input_format):
    X, f = make_sparse_regression()
    X = X.toarray()
    X[:, 1], X[:, 2] = X[:, 1] > 0.8, 1 + (X[:, 2] > 0.8)
    model = WPSVM(1, pis=3, lam=50, shrinkage=0.5)
    actual, expected = (clone(model).fit(rows, f > 0.5) for rows in (FORMATS[input_format](X), X))
    np.testing.assert_allclose(actual.features_.unit[1:3], 0.5)
    np.testing.assert_allclose(actual.components_, expected.components_, atol=1e-7)


@pytest.mark.parametrize("input_format", FORMATS)
@pytest.mark.parametrize("scoring", [None, "neg_log_loss"])
def test_sweep_matches_the_dense_result_in_every_format(input_format, scoring):
    X, f = make_sparse_regression(3000)
    X, run = X.toarray(), partial(sweep, WPSVM(1, pis=3), scoring=scoring, n_jobs=1)
    actual, expected = (
        run(rows, f > 0.5, {"lam": [1, 100]}) for rows in (FORMATS[input_format](X), X)
    )
    assert actual["error"].isna().all()
    np.testing.assert_allclose(actual["score"], expected["score"], rtol=1e-5)


def test_sweep_reads_weights_from_a_dask_frame():
    frame = make_numeric_frame()
    X, run = (
        frame[["a", "b", "key"]],
        partial(sweep, WPSVM(1, pis=3), sample_weight="key", n_jobs=1),
    )
    actual, expected = (run(rows, frame.y, {"lam": [10]}) for rows in (dd.from_pandas(X, 3), X))
    np.testing.assert_allclose(actual["score"], expected["score"], rtol=1e-6)


@pytest.mark.parametrize("levels", [80, 130])
def test_defaults_match_the_dense_fit_with_few_rows_per_level(levels, monkeypatch):
    monkeypatch.setattr(whitening, "MAX_SPARSE_DENSITY", 0)
    X, f = make_indicator_table("every level", 1500, levels)
    actual = WPSVM().fit(sparse.csr_array(X), f > 0)
    expected = WPSVM().fit(X, f > 0)
    assert actual.n_components_ == expected.n_components_ == 1
    np.testing.assert_allclose(actual.predict_proba(X), expected.predict_proba(X), atol=1e-6)


def test_large_indicator_array_is_stored_sparse(monkeypatch):
    X, f = make_indicator_table("every level", 2400, 130)
    actual = WPSVM(1, pis=5).fit(X, f > 0)
    monkeypatch.setattr(whitening, "MAX_SPARSE_DENSITY", 0)
    expected = WPSVM(1, pis=5).fit(X, f > 0)
    assert isinstance(actual.problem_.U, AffineOperator) and isinstance(
        expected.problem_.U, np.ndarray
    )
    np.testing.assert_allclose(actual.components_, expected.components_, rtol=1e-6, atol=1e-7)
