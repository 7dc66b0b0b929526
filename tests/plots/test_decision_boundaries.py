"""Drawn boundaries match independent fits at the same π."""

import numpy as np
import pytest
from matplotlib.figure import Figure
from plot_helpers import VALUES, Y, render_svg

from wpsvm_nb import WPSVM, plots
from wpsvm_nb.datasets import make_model


@pytest.mark.parametrize("columns", [None, (0, 1)])
def test_boundary_is_zero_set_of_fit_at_same_pi(columns, ax):
    X_2d = VALUES[:, :2]
    model, reference_model = WPSVM(2).fit(X_2d, Y), WPSVM(1, pis=[0.345]).fit(X_2d, Y)
    points = plots.boundaries(model, X_2d, Y, 0.345, columns=columns, ax=ax).lines[0].get_xydata()
    centered = points - model.mean_ if columns else points @ np.linalg.inv(model.components_.T)
    assert np.allclose(
        reference_model.intercept_ + centered @ reference_model.coef_[0], 0, atol=1e-3
    )


def test_projected_line_preserves_row_count_on_each_side(ax):
    rows, _, _ = make_model("I", n=1500, random_state=0)
    latent_score = rows[:, 0] / (0.5 + (rows[:, 1] + 1) ** 2) + np.random.default_rng(0).normal(
        size=1500
    )
    y = latent_score > np.quantile(latent_score, 0.95)
    model, reference_model = WPSVM(1).fit(rows, y), WPSVM(1, pis=[0.1]).fit(rows, y)
    threshold = plots.boundaries(model, rows, y, 0.1, ax=ax).lines[0].get_xdata()[0]
    n_above = np.sum(model.transform(rows) > threshold)
    n_predicted_positive = np.sum(
        reference_model.intercept_ + (rows - reference_model.mean_) @ reference_model.coef_[0] > 0
    )
    assert (
        n_predicted_positive > 20 and abs(min(n_above, 1500 - n_above) - n_predicted_positive) <= 2
    )


def test_multiclass_boundary_and_path_match_one_vs_rest_fit(ax):
    X_2d, y = VALUES[:, :2], np.array(list("abc"))[np.digitize(VALUES[:, 0], [-0.5, 0.5])]
    model, reference_model = (
        WPSVM(2, lam=9).fit(X_2d, y),
        WPSVM(1, lam=9, pis=[0.4]).fit(X_2d, y == "c"),
    )
    plots.boundaries(model, X_2d, y, 0.4, positive="c", columns=(0, 1), ax=ax)
    assert np.allclose(
        reference_model.intercept_
        + (ax.lines[0].get_xydata() - reference_model.mean_) @ reference_model.coef_[0],
        0,
        atol=1e-3,
    )
    assert "“c” against the rest" in ax.get_title()
    curve = plots.pi_path(model, positive="c", ax=Figure().add_subplot()).lines[0].get_data()
    assert np.interp(0.4, *curve) == pytest.approx(
        reference_model.coef_[0, 0] * X_2d[:, 0].std(), abs=1e-3
    )
    with pytest.raises(ValueError, match="must be one of"):
        plots.pi_path(model, positive="d")


def test_inaccurate_line_is_omitted_and_can_be_drawn_against_f(ax):
    rng = np.random.default_rng(0)
    y = np.arange(600) % 4
    rows = rng.normal(size=(600, 3)) + 6 * np.eye(4, 3)[y]
    model = WPSVM(1, pis=3).fit(rows, y)
    class_means = [model.transform(rows)[y == label].mean() for label in range(4)]
    inner_class = int(np.argsort(class_means)[1])
    plots.boundaries(model, rows, y, 0.25, positive=inner_class, ax=ax)
    assert not ax.lines and "no boundary in view" in render_svg(ax)
    ax = plots.boundaries(
        model, rows, y, 0.25, positive=inner_class, directions=(), ax=Figure().gca()
    )
    reference_model = WPSVM(1, lam=model.lam_, pis=[0.25]).fit(rows, y == inner_class)
    f = (
        reference_model.intercept_
        + (rows[y == inner_class] - reference_model.mean_) @ reference_model.coef_[0]
    )
    assert np.allclose(ax.collections[inner_class].get_offsets()[:, 0], f, atol=1e-3)
    assert np.allclose(ax.lines[0].get_xdata(), 0)
