"""The solver registry: fallbacks, warnings, worker processes and plugins."""

import pickle
import subprocess
import sys
import threading

import numpy as np
import pytest
from hinge_helpers import HINGE_SOLVERS, make_hinge_problem
from joblib import delayed, parallel_config
from sklearn.model_selection import cross_val_score
from threadpoolctl import threadpool_limits

from wpsvm_nb import WPSVM, WPSVMCV, available_solvers, register_solver
from wpsvm_nb.datasets import make_model
from wpsvm_nb.solvers import HingeProblem, Solution, SolverError, SolverWarning, registry, solve
from wpsvm_nb.utils.parallel import TASK_PAYLOADS, run_parallel
from wpsvm_nb.utils.warnings import collect_warnings


@pytest.fixture
def isolated_registry(monkeypatch):
    """Give the test its own copy of the solver registry."""
    monkeypatch.setattr(registry, "_SOLVERS", {k: dict(v) for k, v in registry._SOLVERS.items()})
    yield
    TASK_PAYLOADS.clear()


@pytest.mark.filterwarnings("ignore:invalid value")
@pytest.mark.parametrize("value", [0, 0.3, np.nan, np.inf])
def test_incorrect_solution_triggers_fallback(isolated_registry, value):
    @register_solver("incorrect", HingeProblem)
    def return_constant(problem, tol, start):
        H, (n, d) = len(problem), problem.U.shape
        return Solution(np.full((H, d + 1), value), np.full((H, n), value), gap=np.zeros(H))

    problem = make_hinge_problem("plain", 80, 3, 50, seed=0)
    with pytest.warns(SolverWarning, match="'incorrect' missed tol"):
        solution = solve(problem, "incorrect")
    assert "incorrect" not in solution.solver
    np.testing.assert_allclose(solution.primal, solve(problem, "path").primal, atol=1e-8)


def make_mutating_solver(field):
    """Return a solver that writes to the problem's array `field` before solving."""

    def mutate_and_solve(problem, tol, start):
        getattr(problem, field)[...] *= 0.1
        return solve(problem)

    return mutate_and_solve


def reassign_and_solve(problem, tol, start):
    """Reassign `problem.lam`, then solve."""
    problem.lam = problem.lam / 10
    return solve(problem)


@pytest.mark.parametrize(
    "plugin, cause",
    [
        *[
            (make_mutating_solver(field), "read-only")
            for field in ("U", "y", "weights", "lam", "pis", "cuts")
        ],
        (reassign_and_solve, "read-only"),
        (lambda problem, tol, start: 1 / 0, "ZeroDivisionError"),
        (lambda problem, tol, start: None, "returned NoneType"),
        (lambda problem, tol, start: Solution(np.zeros(2), np.zeros(2)), "shape"),
    ],
)
def test_failing_solver_falls_back_with_one_warning(isolated_registry, plugin, cause):
    register_solver("faulty", HingeProblem, threads=True)(plugin)
    problem = make_hinge_problem("plain", 20_000, 3, 50, seed=0, pi_count=4)
    expected = solve(problem).primal
    assert len(problem.batches()) > 1
    with (
        pytest.warns(SolverWarning, match=f"'faulty'.*{cause}") as caught,
        parallel_config(n_jobs=2),
    ):
        solution = solve(problem, "faulty")
    assert len(caught) == 1
    np.testing.assert_allclose(solution.primal, expected, atol=1e-10)


def test_registered_solver_runs_in_workers_and_warns_once(isolated_registry):
    problem = make_hinge_problem("plain", 80, 3, 50, seed=0)

    def collect_solver_names():
        tasks = [delayed(solve)(problem, "local") for _ in range(4)]
        with parallel_config("loky"):
            return {name for solution in run_parallel(tasks, 2) for name in solution.solver}

    register_solver("local", HingeProblem)(lambda problem, tol, start: solve(problem))
    assert collect_solver_names() == {"local"}
    register_solver("local", HingeProblem)(lambda problem, tol, start: None)
    with pytest.warns(SolverWarning) as caught, collect_warnings():
        assert collect_solver_names() == collect_solver_names() == {"newton"}
    assert len(caught) == 1


def test_registered_solver_runs_in_cross_val_score(isolated_registry):
    register_solver("local", HingeProblem)(lambda problem, tol, start: solve(problem))

    def score_solver_usage(model, X, y):
        return float(set(model.solution_.solver) == {"local"})

    X, y, _ = make_model("I", 120, 3, random_state=0)
    scores = cross_val_score(
        WPSVM(1, solver="local"), X, y, scoring=score_solver_usage, cv=2, n_jobs=2
    )
    assert scores.tolist() == [1, 1]


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_parameter_search_warns_once(isolated_registry, n_jobs):
    register_solver("faulty", HingeProblem)(lambda problem, tol, start: 1 / 0)
    X, y, _ = make_model("I", 120, 3, random_state=0)
    with pytest.warns(SolverWarning, match="ZeroDivisionError") as caught:
        WPSVMCV(1, lams=[10, 100], solver="faulty", n_jobs=n_jobs).fit(X, y)
    assert len(caught) == 1


def test_unpickled_solver_does_not_replace_local_solver(isolated_registry):
    register_solver("local", HingeProblem)(lambda problem, tol, start: None)
    pickled = pickle.dumps(registry.get_portable_solver_name("local"))
    register_solver("local", HingeProblem)(lambda problem, tol, start: solve(problem))
    assert set(
        solve(make_hinge_problem("plain", 80, 3, 50, seed=0), pickle.loads(pickled)).solver
    ) == {"local"}


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_thread_count_follows_joblib_config(isolated_registry, n_jobs):
    thread_ids, barrier = set(), threading.Barrier(n_jobs, timeout=20)

    @register_solver("spy", HingeProblem, threads=True)
    def record_thread(problem, tol, start):
        thread_ids.add(threading.get_ident())
        barrier.wait()
        return solve(problem)

    with threadpool_limits(3 - n_jobs), parallel_config(n_jobs=n_jobs):
        solve(make_hinge_problem("plain", 20_000, 3, 50, seed=0, pi_count=4), "spy")
    assert len(thread_ids) == n_jobs


def test_unreachable_tol_raises_solver_error():
    with pytest.raises(SolverError, match="gap of 1e-30"):
        solve(make_hinge_problem("plain", 60, 3, 50, seed=0, pi_count=10), tol=1e-30)


def test_unknown_solver_error_lists_available_solvers():
    assert set(HINGE_SOLVERS) <= set(available_solvers())
    with pytest.raises(ValueError, match="Unknown solver 'fast'.*newton"):
        WPSVM(solver="fast").fit([[0], [1], [2], [3]], [0, 0, 1, 1])


PLUGIN_SOURCE = """
from wpsvm_nb import register_solver
from wpsvm_nb.solvers import HingeProblem
from wpsvm_nb.solvers.hinge.newton import solve_newton

@register_solver("toy", HingeProblem)
def solve_toy(problem, tol, start):
    return solve_newton(problem, tol, start)
"""


PLUGIN_PYPROJECT = """
[project]
name = "toy-solver"
version = "1"
[project.entry-points."wpsvm_nb.solvers"]
toy = "toy_solver:solve_toy"
broken = "no_such_module:solver"
"""


USER_SCRIPT = """
import sys
sys.path.append(sys.argv[1])
from wpsvm_nb import WPSVM, available_solvers, datasets
assert "toy" in available_solvers() and "toy_solver" not in sys.modules
print(set(WPSVM(2, solver="toy").fit(*datasets.load_wdbc()).solution_.solver))
"""


def test_installed_plugin_is_found_by_entry_point(tmp_path):
    (source := tmp_path / "source").mkdir()
    (source / "toy_solver.py").write_text(PLUGIN_SOURCE)
    (source / "pyproject.toml").write_text(PLUGIN_PYPROJECT)
    install = ["-m", "pip", "install", "-q", "--no-index", "--no-build-isolation", "--target"]
    subprocess.run([sys.executable, *install, tmp_path / "site", source], check=True)
    output = subprocess.check_output(
        [sys.executable, "-c", USER_SCRIPT, tmp_path / "site"], text=True
    )
    assert output.strip() == "{'toy'}"
