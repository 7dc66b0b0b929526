"""Refits, failures and sweeps of the explorer's state."""

import numpy as np
import pytest
from widget_helpers import X, Y, evaluate_code

from wpsvm_nb import (
    WPSVM,
    KernelWPSVM,
    StructuredMSVM,
    sweep,
)
from wpsvm_nb.datasets import make_toy
from wpsvm_nb.widgets import Exploration, explore


def test_interrupted_refit_leaves_state_unchanged(monkeypatch):
    def raise_interrupt(*args):
        raise KeyboardInterrupt

    panel = explore(WPSVM(), X, Y)
    fit = panel.estimator
    monkeypatch.setattr("wpsvm_nb.estimators.linear.base.decompose_slopes", raise_interrupt)
    with pytest.raises(KeyboardInterrupt):
        panel.knobs["lam"].input.value = 3
    assert panel.estimator is fit and panel.knobs["lam"].input.value == fit.lam_


def test_sweep_yields_each_row_and_matches_sweep_function():
    grid = {"lam": [1, 100], "n_components": [1, 9]}
    state = Exploration(WPSVM(), X, Y)
    completed_counts = [
        (table["score"].notna() | table["error"].notna()).sum() for table in state.sweep(grid)
    ]
    assert completed_counts == [0, 1, 2, 3, 4]
    expected = sweep(WPSVM(), X, Y, grid)["score"]
    assert np.allclose(state.results["score"], expected, equal_nan=True)


@pytest.mark.parametrize("candidate", ["whitened", "raw"])
def test_changing_n_basis_pins_other_parameters(candidate):
    panel = explore(KernelWPSVM(2, candidate=candidate), X, Y)
    before = panel.estimator
    for size in before.n_basis_ - 1, 4:
        panel.knobs["n_basis"].input.value = size
        after = evaluate_code(panel, X=X, y=Y)
        assert (after.n_basis_, after.lam_, after.gamma_) == (size, 50, before.gamma_)
        assert after.shrinkage_ == pytest.approx(before.shrinkage_, rel=0.02)
    panel.knobs["n_basis"].auto_checkbox.value = True
    assert panel.estimator.get_params() == before.get_params()


def test_validation_scores_are_kept_when_lam_theta_changes():
    X, y = make_toy(random_state=0)
    panel = explore(StructuredMSVM(), X, y)
    scores = panel.estimator.lam_theta_scores_
    panel.set(lam_theta=scores.index[2])
    assert panel.estimator.lam_theta_ == scores.index[2]
    assert len(scores) > 3 and panel.estimator.lam_theta_scores_.equals(scores)
