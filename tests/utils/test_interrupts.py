"""Ctrl-C during a fit."""

import sys

import pytest
from process_helpers import linux_only, run_python

from wpsvm_nb.estimators.base import rollback_on_error
from wpsvm_nb.utils.jit import jit
from wpsvm_nb.utils.jit_cache import PackageCache


@linux_only
def test_interrupt_restores_estimator_attributes():
    code = """
import signal, numpy as np, pytest, wpsvm_nb as w
from wpsvm_nb.datasets import make_model
signal.signal(signal.SIGALRM, signal.default_int_handler)
small, large = (make_model("I", n, p, random_state=0)[:2] for n, p in [(80, 3), (2000, 200)])
for model in [
    w.WPSVM(), w.WPSVM(solver="osqp"), w.WPSVM(solver="scipy"), w.KernelWPSVM(), w.WPSVMCV(),
    w.GradientWPSVM(), w.SparseWPSVM(), w.WPSVMClassifier(), w.MSVM(), w.StructuredMSVM(),
]:
    before = dict(vars(model.fit(*small)))
    with pytest.raises(KeyboardInterrupt):
        signal.setitimer(signal.ITIMER_REAL, 0.03)
        model.fit(*large)
    assert vars(model).keys() == before.keys()
    assert all(value is before[name] for name, value in vars(model).items())
print("interrupted")
"""
    assert "interrupted" in run_python("-c", code)


class InterruptedFinalizer:
    def __del__(self):
        raise KeyboardInterrupt


def test_interrupt_in_finalizer_aborts_fit():
    class Model:
        @rollback_on_error
        def fit(self):
            self.fitted = True
            InterruptedFinalizer()

    model, hook = Model(), sys.unraisablehook
    with pytest.raises(KeyboardInterrupt):
        model.fit()
    assert not vars(model) and sys.unraisablehook is hook


def test_interrupt_in_finalizer_propagates_from_cache_load(monkeypatch):
    def load_overload(*arguments):
        InterruptedFinalizer()

    monkeypatch.setattr(PackageCache, "load_overload", load_overload)
    double = jit(lambda x: 2 * x)
    with pytest.raises(KeyboardInterrupt):
        double(1)
    assert double(2) == 4


@linux_only
def test_interrupt_in_compiled_loop_raises_keyboard_interrupt():
    code = """
import signal, numpy as np, pytest
from wpsvm_nb.estimators.base import rollback_on_error
from wpsvm_nb.utils.jit import jit
@jit
def loop(n):
    total = 0.0
    for i in range(n):
        total += np.sin(i)
    return np.array([total]), np.zeros(1)
class Model:
    fit = rollback_on_error(lambda self, n: loop(n))
Model().fit(1)
signal.signal(signal.SIGALRM, signal.default_int_handler)
with pytest.raises(KeyboardInterrupt):
    signal.setitimer(signal.ITIMER_REAL, 0.02)
    Model().fit(10**8)
print("interrupted")
"""
    assert "interrupted" in run_python("-c", code)
