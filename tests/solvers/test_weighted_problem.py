"""`WeightedProblem`: read-only views, and validated copies."""

import pickle

import numpy as np
import pytest

from wpsvm_nb.solvers import HingeProblem


def test_problem_holds_read_only_view_of_writable_input():
    U = np.random.default_rng(0).normal(size=(30, 2))
    problem = HingeProblem(U, U[:, 0], lam=1, pis=[0.3, 0.6])
    assert np.shares_memory(problem.U, U) and U.flags.writeable
    other = problem.replace(weights=np.arange(1, 31), lam=4)
    assert other.weights[0] == pytest.approx(1 / 465) and other.lam.tolist() == [4, 4]
    assert problem.lam.tolist() == [1, 1] and np.shares_memory(other.U, U)
    for instance in problem, other, problem[np.array([1])], pickle.loads(pickle.dumps(problem)):
        assert not any(array.flags.writeable for array in vars(instance).values())
    with pytest.raises(ValueError, match="one row for each"):
        problem.replace(U=U[:5])
