"""The explorer, driven from Python as a browser would drive it."""

from html import escape
from unittest.mock import Mock

import numpy as np
import pytest
from widget_helpers import VALUES, X, Y, evaluate_code, get_plot_markup

from wpsvm_nb import (
    MSVM,
    PSVM,
    WPSVM,
    WPSVMCV,
    GradientWPSVM,
    KernelWPSVM,
    SparsePSVM,
    SparseWPSVM,
    StructuredMSVM,
)
from wpsvm_nb.estimators.linear import sparse
from wpsvm_nb.widgets import explore


def compute_output(model):
    return model.scores(X) if hasattr(model, "scores") else model.transform(X)


@pytest.mark.parametrize(
    ("estimator", "y", "names"),
    [
        (WPSVM(), Y, "lam n_components pis shrinkage solver"),
        (KernelWPSVM(), Y, "lam n_components pis gamma n_basis solver"),
        (StructuredMSVM(cv=2), Y, "lam lam_theta solver"),
        (MSVM(cv=2), Y, "lam solver"),
        (PSVM(), VALUES[:, 0] + VALUES[:, 1] ** 3, "lam n_components n_cuts shrinkage solver"),
        (SparseWPSVM(penalty=0.1), Y, "penalty lam n_components pis shrinkage solver"),
        (WPSVMCV(lams=[30], shrinkages=[0], cv=2), Y, "n_components pis solver"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_each_slider_refits_and_code_reproduces_fit(estimator, y, names):
    panel = explore(estimator, X, y)
    assert list(panel.knobs) == names.split()
    for name in names.split()[:-1]:
        slider, before = panel.knobs[name].input, (get_plot_markup(panel), panel.summary.value)
        new_values = {"n_components": slider.value % 2 + 1, "shrinkage": 0.2}
        slider.value = new_values.get(name, slider.value / 2)
        assert "failed" not in panel.message.value
        assert all(canvas.svg for canvas in panel.canvases.values())
        assert getattr(panel.estimator, name) == pytest.approx(slider.value, rel=0.01)
        assert panel.summary.value != before[1]
        # On these data the sparse fit has the multi-index model's directions, which ignore `pis`.
        has_same_directions = isinstance(estimator, SparseWPSVM) and name == "pis"
        assert (get_plot_markup(panel) == before[0]) == has_same_directions
    reproduced = evaluate_code(panel, X=X, y=y)
    assert np.allclose(compute_output(reproduced), compute_output(panel.estimator), atol=2e-3)
    assert not hasattr(estimator, "n_features_in_")
    html = panel.summary.value + panel.rates.value + "".join(get_plot_markup(panel).values())
    assert "Results" in html
    assert "<b>x</b>" not in html and "<i>" not in html


def test_explorer_supports_gradient_estimator():
    panel = explore(GradientWPSVM(2, n_rounds=2), X, Y)
    before = get_plot_markup(panel)
    panel.knobs["n_components"].input.value = 1
    assert all(canvas.svg and canvas.value != before[k] for k, canvas in panel.canvases.items())
    assert np.allclose(
        evaluate_code(panel, X=X, y=Y).components_, panel.estimator.components_, atol=1e-3
    )
    assert "GradientWPSVM" in panel.summary.value and "loadings" in panel.canvases


def test_response_tab_draws_current_fit_when_selected():
    panel = explore(WPSVM(1), X, Y)
    tab_index = panel.tabs.titles.index("Response")
    canvas = panel.tabs.children[tab_index].canvases["response"]
    for lam in 1, 300:
        panel.set(lam=lam)
        assert not canvas.svg
        panel.tabs.selected_index = tab_index
        t, drawn = canvas.ax.lines[0].get_data()
        model = panel.estimator
        order = np.argsort(model.transform(X)[:, 0])
        expected = np.interp(t, model.transform(X)[order, 0], model.predict_proba(X)[order, 1])
        assert canvas.svg and np.allclose(drawn, expected, atol=0.03)
        panel.tabs.selected_index = 0


def test_failed_fit_shows_error_and_keeps_previous_fit():
    panel = explore(WPSVM(2), X, Y)
    fit, before = panel.estimator, get_plot_markup(panel)
    panel.knobs["pis"].input.value = 1
    assert "only 1 direction" in panel.message.value
    assert panel.estimator is fit and get_plot_markup(panel) == before
    assert panel.knobs["pis"].input.value == 20
    panel.set(solver="<script>")
    assert "&lt;script&gt;" in panel.message.value and panel.estimator is fit
    panel.set(lam=5)
    assert panel.code == "WPSVM(n_components=2, lam=5).fit(X, y)"
    assert "failed" not in panel.message.value and fit.lam == "auto"


@pytest.mark.parametrize(
    ("method", "y"), [(SparseWPSVM, Y), (SparsePSVM, VALUES[:, 0] + VALUES[:, 1])]
)
def test_penalty_slider_updates_path_selection_and_code(method, y):
    panel = explore(method(keep=["c"]), X, y)
    control, auto_penalty = panel.knobs["penalty"], panel.estimator.penalty_
    assert control.auto_checkbox.value and control.input.value == auto_penalty
    assert "<b>3</b> of 3 terms: c (in keep), " in panel.selection.value
    assert all(escape(name) in panel.selection.value for name in X)
    control.input.value = 1
    assert panel.selection.value.endswith("<b>1</b> of 3 terms: c (in keep).")
    assert "penalty (dashed: 1)" in panel.canvases["coefficient path"].svg
    assert panel.code == f"{method.__name__}(penalty=1.0, keep=['c']).fit(X, y)"
    assert np.allclose(evaluate_code(panel, X=X, y=y).components_, panel.estimator.components_)
    control.auto_checkbox.value = True
    assert panel.estimator.penalty_ == control.input.value == auto_penalty


def test_penalty_that_selects_too_few_columns_shows_a_message():
    panel = explore(SparseWPSVM(penalty=1), X, Y)
    assert "uses no term" in panel.selection.value and "No column was kept" in panel.summary.value
    assert all(canvas.svg for canvas in panel.canvases.values())
    assert panel.knobs["n_components"].input.max == 3
    panel.set(penalty=0.1, n_components=2)
    fit = panel.estimator
    panel.knobs["penalty"].input.value = 1
    assert "too few for n_components=2" in panel.message.value
    assert panel.estimator is fit and panel.knobs["penalty"].input.value == 0.1


def test_selection_tests_run_once_and_only_for_the_summary_tab(monkeypatch):
    run_tests = Mock(wraps=sparse.run_selection_tests)
    monkeypatch.setattr(sparse, "run_selection_tests", run_tests)
    panel = explore(SparseWPSVM(), X, Y)
    panel.set(penalty=0.5)
    assert run_tests.call_count == 0
    panel.tabs.selected_index = panel.tabs.titles.index("Summary")
    summary_tab = panel.tabs.children[panel.tabs.selected_index]
    panel.set(penalty=0.123)
    assert "false discovery rate" in summary_tab.value and "0.123" in summary_tab.value
    assert run_tests.call_count == 1


def test_every_dropdown_has_a_label():
    panel = explore(WPSVMCV(lams=[30], shrinkages=[0], cv=2), X, Y)
    panel.sweep.form.parameters[1].index = 0
    dropdowns = [
        *panel.sweep.form.parameters,
        panel.sweep.form.cv,
        panel.data.method,
        panel.data.response,
    ]
    assert all(dropdown.label and dropdown.value is not None for dropdown in dropdowns)
