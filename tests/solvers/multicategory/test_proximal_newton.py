"""The default multicategory solver, against the others and with its fallbacks."""

import numpy as np
import pytest
from multicategory_helpers import make_anova_kernel, make_random_problem
from sklearn.metrics.pairwise import rbf_kernel

from wpsvm_nb.solvers import MulticategoryProblem, SolverError, registry, solve
from wpsvm_nb.solvers.multicategory import proximal_newton


@pytest.mark.parametrize("seed", range(12))
def test_four_solvers_agree_without_fallback(seed):
    problem = make_random_problem(seed, [0, 10, 30], (1, 3))
    names = ["newton", "interior", "osqp", "scipy"]
    solutions = [solve(problem, name, tol=5e-7) for name in names]
    assert [solution.solver[0] for solution in solutions] == names
    np.testing.assert_allclose([s.objective[0] for s in solutions], solutions[0].objective[0], 1e-6)


@pytest.mark.filterwarnings("error")
def test_degenerate_problems_reach_tolerance():
    for seed in range(200):
        assert solve(make_random_problem(seed, [0, 3, 15, 60], (-1, 6))).gap[0] <= 1e-8


def test_many_classes_converge_by_admm(monkeypatch):
    rng = np.random.default_rng(0)
    y = np.arange(240) % 10
    X = rng.normal(size=(240, 10)) + 3 * np.eye(10)[y]
    problem = MulticategoryProblem(rbf_kernel(X, gamma=0.05), (1 - np.eye(10))[y] / 240, 1e-3)
    admm_solutions, refine_by_admm = [], proximal_newton._refine_by_admm
    monkeypatch.setattr(
        proximal_newton,
        "_refine_by_admm",
        lambda *a: admm_solutions.append(refine_by_admm(*a)) or admm_solutions[-1],
    )
    solution = solve(problem)
    assert len(admm_solutions) == 1 and admm_solutions[0].gap[0] <= 1e-8
    np.testing.assert_allclose(solution.primal, admm_solutions[0].primal, atol=1e-12)
    assert np.sum((solution.dual > 1e-9) & (solution.dual < problem.U - 1e-9)) > 1000
    assert solution.solver[0] == "newton"


def test_many_uninformative_classes_match_interior_point():
    rng = np.random.default_rng(0)
    X, y = rng.random((100, 4)), rng.integers(20, size=100)
    problem = MulticategoryProblem(
        make_anova_kernel(4)(X, X), (1 - np.eye(20))[y] / 100, [1e-3, 1e-5]
    )
    np.testing.assert_allclose(solve(problem).objective, solve(problem, "interior").objective, 2e-8)


def test_failed_solver_falls_back_or_raises(monkeypatch):
    monkeypatch.setattr(registry, "_SOLVERS", dict(registry._SOLVERS))

    @registry.register_solver("broken", MulticategoryProblem)
    def solve_with_nan(problem, tol, start):
        return problem.from_dual(np.full((len(problem), *problem.U.shape), np.nan))

    problem = make_random_problem(1, [30], (2, 3))
    assert solve(problem, "broken").solver[0] == "newton"
    with pytest.raises(SolverError):
        solve(problem, tol=-1e-9)
    with pytest.raises(ValueError, match="does not accept"):
        solve(problem, "path")
