"""`StructuredMSVM(keep=...)` selects the other components given the forced terms."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import linprog, minimize
from scipy.special import log_softmax
from sklearn.base import clone

from wpsvm_nb import StructuredMSVM
from wpsvm_nb.widgets.fit_spec import build_initial_spec

PROXIES = ["proxy1", "proxy2", "proxy3"]


def make_confounded_data(seed, row_count=300, dose_effect=-2.0, noise_count=3):
    """Return X and y, in which y depends on age and dose, and `PROXIES` only track age."""
    rng = np.random.default_rng(seed)
    names = ["age", "dose", *PROXIES, *(f"noise{j}" for j in range(noise_count))]
    X = pd.DataFrame(rng.normal(size=(row_count, len(names))), columns=names)
    X["dose"] = 0.6 * X.age + 0.8 * X.dose
    X[PROXIES] = 0.9 * X[["age"]].to_numpy() + 0.44 * X[PROXIES]
    return X, 3 * X.age + dose_effect * X.dose + rng.logistic(size=row_count) > 0


def get_selected_names(model):
    """Return the names of the components of `model` with a positive weight."""
    return model.theta_.index[model.theta_ > 0].tolist()


@pytest.mark.parametrize("criterion", ["hinge", "log_loss"])
def test_theta_step_matches_generic_solver_on_within_level_residuals(criterion):
    X, y = make_confounded_data(0, 90)
    X["age"] = pd.qcut(X.age, 3, labels=["low", "middle", "high"])
    model = StructuredMSVM(1e-3, interactions=False, keep="age", criterion=criterion, cv=2)
    path = model.fit(X, y)._training_data.path_state.path
    fit = path.initial_fit
    unadjusted = fit.make_theta_step(path.space.kernel)
    G, q, d = unadjusted.G[1:], unadjusted.q[1:], len(unadjusted.q) - 1
    levels = fit.rows.Z[:, :3].argmax(axis=1)
    G = np.array([part - pd.DataFrame(part).groupby(levels).transform("mean") for part in G])
    offset = fit.function(fit.rows.Z) - G.sum(axis=0)

    def compute_log_loss(x, penalties):
        logits = x[d] * offset + x[d + 1 :] + np.tensordot(x[:d], G, 1)
        return -np.sum(fit.rows.W * log_softmax(logits, axis=1)) / len(X) + penalties @ x[:d]

    for lam_theta, theta in model.theta_path_.iloc[::4].iterrows():
        if criterion == "hinge":
            has_cost = fit.U > 0
            expected = linprog(
                np.r_[q + lam_theta, fit.U[has_cost]],
                np.c_[G[:, has_cost].T, -np.eye(len(X))],
                -1 - offset[has_cost],
                bounds=[(0, 1)] * d + [(0, None)] * len(X),
            )
        else:
            bounds = [(0, 1)] * (d + 1) + [(None, None)] * 2
            expected = minimize(
                compute_log_loss, np.zeros(d + 3), (q + lam_theta,), bounds=bounds, tol=1e-13
            )
        assert_allclose(theta, [1, *expected.x[:d]], atol=1e-3)
    assert not model.theta_path_.iloc[0, 1:].any() and model.theta_path_.iloc[-1, 1:].any()


@pytest.mark.parametrize("seed", range(3))
def test_proxies_of_forced_confounder_are_not_selected(seed):
    model = StructuredMSVM(keep="age").fit(*make_confounded_data(seed, noise_count=20))
    assert get_selected_names(model) == ["age", "dose"]


def test_screen_is_adjusted_for_forced_terms_and_does_not_count_them():
    X, y = make_confounded_data(0, noise_count=50)  # dose has almost no marginal association
    model = StructuredMSVM(screen=1, keep=["age", "noise7"]).fit(X, y)
    assert model.theta_.index.tolist() == get_selected_names(model) == ["age", "dose", "noise7"]
    assert (model.selection_frequency_ == 1).all()


def test_null_model_has_only_forced_terms():
    X, y = make_confounded_data(0, dose_effect=0)
    model = pickle.loads(pickle.dumps(clone(StructuredMSVM(keep=["age"])).fit(X, y)))
    assert model.get_feature_names_out().tolist() == ["age"]
    assert_allclose(model.transform(X), X[["age"]])
    assert model.score(X[["age"]], y) > 0.8
    assert "given the terms in keep" in model.decisions_.loc["lam_theta", "reason"]
    row = model.summary().tables[1].data[1]
    assert (row[0], row[3], row[4]) == ("age", "100%", "forced")


@pytest.mark.parametrize(
    "parameters",
    [
        {},
        {"rule": "argmax"},
        {"rule": "argmax", "n_basis": 20, "max_iter": 3, "lam": 1e-3},
        {"split_linear": True, "max_iter": 3},
        {"interactions": [("noise0", "dose")]},
    ],
)
@pytest.mark.filterwarnings("ignore:rule='argmax' never predicts")
def test_forced_main_effects_remain_at_every_penalty(parameters):
    X, y = make_confounded_data(1, 100)
    model = StructuredMSVM(keep="noise0", n_lam_theta=5, cv=3, **parameters).fit(X, y)
    forced = ["noise0 (linear)", "noise0 (smooth)"] if model.split_linear else ["noise0"]
    assert (model.theta_path_[forced] == 1).all(axis=None)
    assert (model.selection_frequency_[forced] == 1).all()
    sparsest = model.at(1e3)
    assert get_selected_names(sparsest) == list(sparsest.component_scores(X)) == forced
    assert X.columns[sparsest.get_support()].tolist() == ["noise0"]
    assert (sparsest.selection_frequency_ == sparsest.theta_).all()
    assert_allclose(model.at(model.lam_theta_).theta_, model.theta_, atol=1e-3)


@pytest.mark.parametrize("rule", ["logistic", "argmax"])
def test_every_term_may_be_forced(rule):
    X, y = make_confounded_data(0, 80)
    model = StructuredMSVM(formula="age + I(age**2)", keep="age", interactions=False, rule=rule)
    assert model.fit(X, y).theta_.tolist() == [1, 1]


def test_frequency_weights_equal_repeated_rows():
    X, y = make_confounded_data(0, 100)
    counts = 1 + np.arange(100) % 3
    model = StructuredMSVM(1e-3, screen=3, keep="age", weight_type="frequency")
    rows = np.arange(100).repeat(counts)[::-1]
    expected = clone(model).fit(X.iloc[rows], y.iloc[rows]).theta_path_
    assert_allclose(model.fit(X, y, counts).theta_path_, expected, atol=1e-6)


@pytest.mark.parametrize("value", [2.5, "bone"])
def test_constant_forced_term_raises(value):
    X, y = make_confounded_data(0, 40)
    with pytest.raises(ValueError, match="`keep` includes 'site', which is constant"):
        StructuredMSVM(keep="site").fit(X.assign(site=value), y)


def test_explorer_code_includes_keep():
    estimator = StructuredMSVM(keep=np.array(["age"]))
    spec = build_initial_spec(estimator, *make_confounded_data(0, 40), None, None)
    expected = "StructuredMSVM(lam_theta=0.5, keep=['age']).fit(X, y)"
    assert spec.replace_params(lam_theta=0.5).code == expected
