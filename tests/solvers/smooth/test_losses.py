"""Each loss against a general-purpose optimiser run on the formula, in the units of X."""

import pickle

import numpy as np
import pytest
from loss_helpers import FORMULAS, exponential
from scipy.optimize import LinearConstraint, minimize

from wpsvm_nb import PSVM, WPSVM, KernelWPSVM, SmoothLoss
from wpsvm_nb.datasets import make_model


@pytest.fixture(scope="module")
def data():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(80, 3)) @ rng.normal(size=(3, 3)) + 5
    return X, X[:, 0] - 5 + rng.normal(size=80), rng.uniform(0.5, 2, 80)


def assert_minimizes(model, h, X, w, row_losses):
    """Assert that subproblem `h` of `model` matches BFGS on the objective with `row_losses`."""
    covariance, centered = np.cov(X.T, aweights=w, ddof=0), X - np.average(X, 0, w)

    def compute_objective(theta):
        losses = row_losses(theta[0] + centered @ theta[1:])
        return theta[1:] @ covariance @ theta[1:] + model.lam_ * np.average(losses, weights=w)

    expected = minimize(compute_objective, np.zeros(4), jac="3-point", method="BFGS", tol=1e-10)
    actual = np.r_[model.intercept_[h], model.coef_[h]]
    assert compute_objective(actual) == pytest.approx(expected.fun, rel=1e-9)
    np.testing.assert_allclose(actual, expected.x, atol=1e-6)


@pytest.mark.parametrize("solver", ["newton", "scipy"])
@pytest.mark.parametrize("loss", FORMULAS)
def test_binary_fit_matches_bfgs(data, loss, solver):
    X, y, w = data
    t = np.sign(y)
    model = WPSVM(2, lam=50, pis=3, loss=loss, solver=solver).fit(X, t, w)
    assert set(model.solution_.solver) == {solver} and model.gap_.max() <= 1e-8
    for h, pi in enumerate(model.pis_):
        cost = np.where(t > 0, 1 - pi, pi)
        assert_minimizes(model, h, X, w, lambda f, c=cost: c * FORMULAS[loss](t * f))


@pytest.mark.parametrize("loss", FORMULAS)
def test_cut_response_fit_matches_bfgs(data, loss):
    X, y, w = data
    model = PSVM(2, lam=50, shrinkage=0, n_cuts=3, loss=loss).fit(X, y, w)
    for h, cut in enumerate(model.cuts_):
        assert_minimizes(model, h, X, w, lambda f, c=cut: FORMULAS[loss](np.where(y > c, f, -f)))


def test_asymmetric_least_squares_matches_bfgs(data):
    X, y, w = data
    z = (y - np.average(y, weights=w)) / np.sqrt(np.cov(y, aweights=w, ddof=0))
    model = PSVM(2, lam=50, shrinkage=0, n_cuts=3, loss="asymmetric_least_squares").fit(
        X, 1e9 * y + 7, w
    )
    for h, level in enumerate([0.25, 0.5, 0.75]):
        assert_minimizes(model, h, X, w, lambda f, q=level: np.abs(q - (z < f)) * (z - f) ** 2)


@pytest.mark.parametrize("solver", ["newton", "path", "osqp"])
def test_quantile_loss_matches_constrained_optimizer(data, solver):
    X, y = data[0][:30], data[1][:30]
    z, Z = (y - y.mean()) / y.std(), np.c_[np.ones(30), X - X.mean(axis=0)]
    model = PSVM(2, lam=50, shrinkage=0, n_cuts=3, loss="quantile", solver=solver).fit(X, y)
    residuals = LinearConstraint(np.c_[Z, np.eye(30), -np.eye(30)], z, z)
    for h, level in enumerate([0.25, 0.5, 0.75]):

        def compute_objective(v, q=level):
            # v holds θ, then the positive and negative parts of the residuals.
            return np.var(Z @ v[:4]) + 50 * np.mean(q * v[4:34] + (1 - q) * v[34:])

        bounds = [(None, None)] * 4 + [(0, None)] * 60
        expected = minimize(
            compute_objective, np.zeros(64), bounds=bounds, constraints=residuals, tol=1e-13
        )
        assert model.solution_.objective[h] == pytest.approx(expected.fun, rel=1e-7)
        np.testing.assert_allclose(model.coef_[h], expected.x[1:4], atol=1e-5)


@pytest.mark.parametrize(
    ("loss", "message"),
    [
        (lambda m: 1 / (1 + np.exp(m)), "not convex"),
        (lambda m: np.maximum(1 - m, 0), "kink"),
        (lambda m: m**2, "must be decreasing"),
        (lambda m: max(1 - m, 0) ** 2, "array of margins"),
        (lambda m: np.exp(-m).mean(), "for each margin"),
        (SmoothLoss(exponential, exponential), "not the derivative"),
        ("quantile", "'loss' parameter"),
    ],
)
def test_invalid_loss_raises(data, loss, message):
    with pytest.raises(ValueError, match=message):
        WPSVM(1, loss=loss).fit(data[0], data[1] > 0)


def test_hinge_solver_rejects_smooth_loss(data):
    with pytest.raises(ValueError, match="does not accept a SmoothProblem"):
        WPSVM(1, loss="logistic", solver="path").fit(data[0], data[1] > 0)


@pytest.mark.parametrize("loss", ["logistic", "squared_hinge", "least_squares"])
def test_kernel_estimator_accepts_smooth_losses(loss):
    X, y, _ = make_model("V", 300, 2, random_state=0)
    model = pickle.loads(pickle.dumps(KernelWPSVM(1, loss=loss).fit(X, y)))
    radius = np.linalg.norm(X, axis=1)
    assert abs(np.corrcoef(model.transform(X)[:, 0], np.minimum(radius, 2))[0, 1]) > 0.9


def test_quantile_slopes_are_indexed_by_level():
    X, t = np.random.default_rng(0).normal(size=(2, 2000))
    model = PSVM(loss="quantile", n_cuts=3).fit(X[:, None], X + t)
    intercepts = model.inference().slopes.params.xs("Intercept", level="term")
    assert intercepts.index.name == "level"
    np.testing.assert_allclose(intercepts.index, [0.25, 0.5, 0.75])
    np.testing.assert_allclose(intercepts, np.array([-0.674, 0, 0.674]) / np.sqrt(2), atol=0.06)
