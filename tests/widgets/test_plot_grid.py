"""View selectors redraw plots without refitting."""

import re

import numpy as np
import pytest
from widget_helpers import VALUES, X, Y, get_plot_markup

from wpsvm_nb import (
    WPSVM,
    KernelWPSVM,
)
from wpsvm_nb.datasets import make_model
from wpsvm_nb.widgets import explore


def test_pi_slider_redraws_boundary_without_refit():
    weights = np.arange(len(Y)) % 3
    panel = explore(WPSVM(2), X.iloc[:, :2], Y, weights)
    fit, before = panel.estimator, get_plot_markup(panel)
    panel.pi.value = 0.27
    changed = {name for name, image in get_plot_markup(panel).items() if image != before[name]}
    assert panel.estimator is fit and changed == {"predictors", "π-path"}
    reference_model = WPSVM(1, pis=[0.27]).fit(X.iloc[:, :2], Y, weights)
    positive = (
        reference_model.intercept_
        + (VALUES[:, :2] - reference_model.mean_) @ reference_model.coef_[0]
        > 0
    )
    assert f"{np.average(positive, weights=weights * (Y == 'no')):.1%}" in panel.rates.value


def test_invalid_view_resets_to_default():
    panel = explore(WPSVM(2), X, Y)
    before = get_plot_markup(panel)["loadings"]
    panel.selectors["direction"].value = 2
    assert get_plot_markup(panel)["loadings"] != before
    panel.set(n_components=1)
    assert panel.selectors["direction"].value == 1 and "failed" not in panel.message.value


@pytest.mark.parametrize("k", [1, 2])
def test_rates_match_points_on_each_side_of_drawn_line(k):
    rows, _, _ = make_model("I", n=900, random_state=1)
    latent_score = rows[:, 0] / (0.5 + (rows[:, 1] + 1) ** 2) + np.random.default_rng(0).normal(
        size=900
    )
    panel = explore(WPSVM(k), rows, latent_score > np.quantile(latent_score, 0.95))
    for pi in panel.pi.value, 0.1:
        panel.pi.value = pi
        ax = panel.canvases["predictors"].ax
        start, *_, end = ax.lines[0].get_xydata()
        normal = (end - start) @ [[0, 1], [-1, 0]]
        fpr, tpr = (np.mean((c.get_offsets() - start) @ normal > 0) for c in ax.collections)
        fpr, tpr = (fpr, tpr) if tpr > fpr else (1 - fpr, 1 - tpr)
        assert re.findall("<b>(.*?)</b>", panel.rates.value) == [f"{tpr:.1%}", f"{fpr:.1%}"]


def test_positive_class_selector_redraws_one_vs_rest_boundary():
    y = np.array(list("abc"))[np.digitize(VALUES[:, 0], [-0.8, 0.5])]
    for estimator in WPSVM(2), KernelWPSVM(2):
        panel = explore(estimator, X, y)
        before = get_plot_markup(panel)["boundary"]
        panel.selectors["positive"].value = "c"
        assert all(canvas.svg for canvas in panel.canvases.values()), get_plot_markup(panel)
        assert get_plot_markup(panel)["boundary"] != before and "“c” side" in panel.rates.value
        assert panel.state.rates()["c"] > 0.9 > 0.1 > panel.state.rates()["the rest"]
