"""The c-step and the alternation, against libsvm, the formula and other solvers."""

import numpy as np
import pytest
from msvm_helpers import X_NEW, X, make_fast_model, y
from sklearn.preprocessing import minmax_scale, scale
from sklearn.svm import SVC

from wpsvm_nb import MSVM
from wpsvm_nb.datasets import make_apple, make_toy


@pytest.mark.parametrize("kernel", ["linear", "gaussian", "spline"])
def test_two_classes_match_libsvm(kernel):
    w, is_third_class = np.random.default_rng(0).uniform(0.5, 2, len(y)), y == 3
    model = MSVM(1e-3, kernel, cost=[[0, 1], [2, 0]]).fit(X, is_third_class, w)
    svm = SVC(C=1 / (2e-3 * w.sum()), gamma="auto", tol=1e-9, class_weight={0: 1, 1: 2})
    if kernel == "spline":
        Z = minmax_scale(X)
        rows, svm.kernel = model.machine_.kernel(Z, Z), "precomputed"
    else:
        rows, svm.kernel = X - np.average(X, axis=0, weights=w), kernel.replace("gaussian", "rbf")
        rows /= np.sqrt(np.average(rows**2, axis=0, weights=w))
    f = svm.fit(rows, is_third_class, w).decision_function(rows)
    np.testing.assert_allclose(model.scores(X), np.c_[-f, f], atol=1e-4)


def test_objective_matches_published_formula():
    model = MSVM(0.01, "linear").fit(X, y)
    F = model.scores(X)
    slopes = np.linalg.lstsq(scale(X), F - model.intercept_)[0]
    loss = (np.maximum(F + 0.5, 0) * (y[:, None] != [1, 2, 3])).sum() / len(y)
    assert model.objective_ == pytest.approx(loss + 0.005 * (slopes**2).sum())
    assert abs(F.sum(axis=1)).max() < 1e-12 and model.gap_ <= 1e-8


@pytest.mark.parametrize("solver", ["osqp", "scipy", "interior"])
def test_solvers_give_equal_objective(solver):
    a, b = (
        make_fast_model(lam=1e-3, lam_theta=0.01, solver=s).fit(X[:40], y[:40])
        for s in ("auto", solver)
    )
    assert a.objective_ == pytest.approx(b.objective_, rel=1e-6)


@pytest.mark.parametrize("criterion", ["hinge", "log_loss"])
def test_alternation_never_increases_objective(criterion):
    rows, labels = make_apple(100, 6, random_state=0)
    one_step, iterated = (
        make_fast_model(max_iter=m, criterion=criterion).fit(rows, labels) for m in (1, 30)
    )
    pairs = [
        (one_step.at(lam_theta), iterated.at(lam_theta)) for lam_theta in one_step.theta_path_.index
    ]
    assert max(b.n_iter_ for _, b in pairs) > 1
    for a, b in pairs:
        assert a.n_iter_ == 1 and np.all(np.diff(b.objective_path_) < 1e-8)
        assert b.objective_path_[-1] <= a.objective_path_[-1] + 1e-8
        assert criterion != "hinge" or b.objective_ == pytest.approx(b.objective_path_[-1])


@pytest.mark.parametrize("kernel, rank", [("rbf", 150), ("spline", 20)])
def test_low_rank_scores_approach_exact_scores(kernel, rank):
    rows, labels = make_toy(300, random_state=2)
    exact, low_rank, rank_one = (
        MSVM(1e-3, kernel, rule="argmax", n_basis=n).fit(rows, labels) for n in (None, rank, 1)
    )
    assert (
        low_rank.gap_ <= 1e-8
        and rank_one.gap_ <= 1e-8
        and rank_one.objective_ > low_rank.objective_
    )
    assert low_rank.objective_ == pytest.approx(exact.objective_, rel=1e-4)
    np.testing.assert_allclose(low_rank.scores(X_NEW), exact.scores(X_NEW), atol=0.01)


@pytest.mark.parametrize("solver", ["osqp", "scipy", "newton"])
def test_solvers_agree_on_low_rank_c_step(solver):
    a, b = (MSVM(1e-2, n_basis=8, solver=s).fit(X[:40], y[:40]) for s in ("interior", solver))
    assert a.objective_ == pytest.approx(b.objective_, rel=1e-6)
