"""The plots of the sparse estimators show their tables."""

import numpy as np
import pytest
from plot_helpers import X, Y, render_svg

from wpsvm_nb import SparsePSVM, SparseWPSVM, plots


@pytest.fixture(scope="module")
def wide_model():
    rng = np.random.default_rng(0)
    values = rng.standard_normal((150, 300))
    return SparsePSVM().fit(values, values[:, [7, 200, 30]] @ [3, -2, 1] + rng.standard_normal(150))


def test_coef_path_labels_largest_columns_and_marks_penalty(wide_model, ax):
    plots.coef_path(wide_model, ax=ax)
    path = wide_model.coef_path_
    labels = [text.get_text() for text in ax.get_legend().get_texts()]
    assert labels[:3] == ["x7", "x200", "x30"] and labels[6:] == [f"{path.shape[1] - 6} more"]
    assert np.array_equal(ax.lines[1].get_xydata(), path["x200"].reset_index())
    assert ax.get_xscale() == "log" and ax.xaxis_inverted()
    assert ax.lines[-1].get_xdata()[0] == wide_model.penalty_


def test_held_out_loss_shows_cv_results(wide_model, ax):
    loss_line, penalty_line = plots.held_out_loss(wide_model, ax=ax).lines
    assert np.array_equal(loss_line.get_xydata(), wide_model.cv_results_["loss"].reset_index())
    assert penalty_line.get_xdata()[0] == wide_model.penalty_


def test_coef_path_accepts_path_without_columns(ax):
    model = SparseWPSVM(penalty=1).fit(X, Y)
    model.coef_path_ = model.coef_path_.iloc[:, :0]
    assert "penalty (dashed: 1)" in render_svg(plots.coef_path(model, ax=ax))


def test_loadings_have_no_intervals_after_selection(wide_model, ax):
    plots.loadings(wide_model, inference=wide_model.inference(), ax=ax)
    assert ax.get_xlabel().endswith("no intervals: not valid after selection")
