"""Parallel work gives the serial results on threads and on a Dask cluster."""

import joblib
import numpy as np
from dask.distributed import Client, LocalCluster
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal
from threadpoolctl import threadpool_info, threadpool_limits

import wpsvm_nb as w
from wpsvm_nb.datasets import make_model

X, y, _ = make_model("IV", n=200, p=5, random_state=0)


LAMS = {"lam": np.geomspace(1, 1000, 12)}


def run_parallel_tasks(n_jobs):
    """Return the result tables of a sweep, two searches and a bootstrap on `n_jobs` workers."""
    options = {"n_resamples": 20, "random_state": 0, "n_jobs": n_jobs}
    return [
        w.sweep(w.WPSVM(), X, y, LAMS, cv=2, n_jobs=n_jobs)[["score", "dimension"]],
        w.WPSVMCV(2, lams=[10, 100], cv=2, n_jobs=n_jobs).fit(X, y).cv_scores_,
        w.WPSVM(2).fit(X, y).inference("bootstrap", **options).eigenvalues.cov_params(),
        w.StructuredMSVM(n_jobs=n_jobs).fit(X[:80], y[:80]).theta_.to_frame(),
    ]


def test_thread_count_changes_no_result_and_is_restored():
    large_sample = make_model("I", n=5000, random_state=0)[:2]
    with threadpool_limits(1):
        serial, serial_components = run_parallel_tasks(1), w.WPSVM().fit(*large_sample).components_
    with threadpool_limits(2):
        for result, expected in zip(run_parallel_tasks(2), serial, strict=True):
            assert_frame_equal(result, expected, rtol=1e-9)
        assert_allclose(w.WPSVM().fit(*large_sample).components_, serial_components, atol=1e-12)
        assert {pool["num_threads"] for pool in threadpool_info()} == {2}


def test_dask_backend_matches_serial_results():
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 2}
    with LocalCluster(n_workers=1, **options) as cluster, Client(cluster) as client:
        with joblib.parallel_config(backend="dask"):
            remote = run_parallel_tasks(-1), w.sweep(w.WPSVM(), X, y, LAMS, cv=2)
        imported_modules = client.run(lambda: [*__import__("sys").modules]).popitem()[1]
    for result, expected in zip(remote[0], run_parallel_tasks(1), strict=True):
        assert_frame_equal(result, expected, rtol=1e-9)
    assert_allclose(remote[1].score, remote[0][0].score)
    assert {
        "wpsvm_nb.model_selection.cross_validation",
        "wpsvm_nb.inference.asymptotic.bootstrap",
    } <= set(imported_modules)
    assert any(name.startswith("wpsvm_nb.msvm") for name in imported_modules)
