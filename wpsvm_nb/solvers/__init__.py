"""Problems, their certificates, and the registry of solvers."""

# Importing a solver registers it.
from .backends import osqp, scipy  # noqa: F401
from .hinge import newton, path  # noqa: F401
from .multicategory import interior_point, proximal_newton  # noqa: F401
from .smooth import newton as _smooth_newton  # noqa: F401
from .hinge.problem import HingeProblem
from .smooth.losses import SmoothLoss
from .multicategory.problem import MulticategoryProblem
from .problem import QP, Problem, QuadraticProblem, Solution
from .registry import SolverError, SolverWarning, available_solvers, register_solver, solve

__all__ = [
    "QP",
    "HingeProblem",
    "MulticategoryProblem",
    "Problem",
    "QuadraticProblem",
    "SmoothLoss",
    "Solution",
    "SolverError",
    "SolverWarning",
    "available_solvers",
    "register_solver",
    "solve",
]
