"""Threads and process-wide state."""

from concurrent.futures import ThreadPoolExecutor

import joblib
from numpy.testing import assert_allclose
from process_helpers import linux_only, run_python
from threadpoolctl import threadpool_info, threadpool_limits

from wpsvm_nb import WPSVMCV
from wpsvm_nb.datasets import make_model
from wpsvm_nb.utils.parallel import limit_blas_threads, run_parallel


@linux_only
def test_interrupt_on_worker_thread_reaches_main_thread():
    code = """
import signal, threading, time
from wpsvm_nb.utils.parallel import map_on_threads
signal.signal(signal.SIGINT, signal.default_int_handler)
seen = threading.Event()
def raise_signal(_):
    time.sleep(0.05)
    signal.pthread_kill(threading.get_ident(), signal.SIGINT)
    print("seen" if seen.wait(20) else "missed")
try:
    list(map_on_threads(raise_signal, [0], 2))
except KeyboardInterrupt:
    seen.set()
"""
    assert run_python("-c", code) == "seen\n"


@linux_only
def test_concurrent_fits_restore_process_state():
    code = """
import signal, warnings, pytest, wpsvm_nb as w
from concurrent.futures import ThreadPoolExecutor
from threadpoolctl import threadpool_info, threadpool_limits
signal.signal(signal.SIGINT, signal.default_int_handler)
X, y, _ = w.datasets.make_model("I", 200, 4, random_state=0)
def fit(name):
    return w.WPSVM(lam=50, pis=3, solver=name, tol=1e-6).fit(X, y).transform(X)
names = ["osqp", "osqp", "osqp", "newton", "newton"]
list(map(fit, names))
with threadpool_limits(2), ThreadPoolExecutor(4) as pool:
    before = threadpool_info(), list(warnings.filters)
    list(pool.map(fit, 5 * names))
    assert before == (threadpool_info(), warnings.filters)
with pytest.raises(KeyboardInterrupt):
    signal.raise_signal(signal.SIGINT)
print("interrupted")
"""
    assert run_python("-c", code) == "interrupted\n"


def get_blas_thread_counts():
    """Return the set of the thread counts of the loaded BLAS libraries."""
    return {info["num_threads"] for info in threadpool_info() if info["user_api"] == "blas"}


def test_overlapping_blocks_restore_blas_threads():
    """The first thread to enter exits first, and stays alive."""
    with threadpool_limits(2, "blas"), ThreadPoolExecutor(1) as pool:
        first, second = limit_blas_threads(), limit_blas_threads()
        assert first.__enter__() == 2 and get_blas_thread_counts() == {1}
        assert pool.submit(second.__enter__).result() == 1
        first.__exit__(None, None, None)
        pool.submit(second.__exit__, None, None, None).result()
        assert get_blas_thread_counts() == {2}


def test_search_supports_multiprocessing_backend():
    X, y, _ = make_model("I", 100, 3, random_state=0)
    model = WPSVMCV(1, lams=[10, 100], shrinkages=[0], cv=2, pis=3)
    expected = model.fit(X, y).cv_scores_
    with joblib.parallel_config(backend="multiprocessing", n_jobs=2):
        assert_allclose(model.fit(X, y).cv_scores_, expected)
        tasks = (joblib.delayed(lambda value: -value)(index) for index in range(3))
        assert list(run_parallel(tasks, None)) == [0, -1, -2]
