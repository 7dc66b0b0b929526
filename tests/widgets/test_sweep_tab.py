"""Running, stopping and applying a sweep from its tab."""

import threading

import numpy as np
import pytest
from widget_helpers import X, Y

from wpsvm_nb import (
    WPSVM,
    StructuredMSVM,
    sweep,
)
from wpsvm_nb.widgets import explore


def configure_sweep(panel, name, values):
    tab = panel.sweep
    tab.form.parameters[1].index, tab.form.parameters[0].value = 0, name
    tab.form.values[0].value = values
    return tab


@pytest.mark.parametrize(
    ("text", "message"), [("", "no values"), ("1 2x", "Cannot read"), ("-1 <u>", "failed")]
)
def test_invalid_sweep_values_show_error(text, message):
    tab = explore(WPSVM(), X, Y).sweep
    tab.form.values[0].value = text
    tab.run()
    assert message in tab.message.value and "<u>" not in tab.message.value
    assert tab.use_best_button.disabled and not tab.run_button.disabled


def test_stop_keeps_cells_with_all_folds_finished(monkeypatch):
    panel, original_fit = explore(WPSVM(2), X, Y), WPSVM.fit
    is_blocked, resume = threading.Event(), threading.Event()

    def fit_with_blocking(self, *args, **kwargs):
        if self.lam == 100:
            is_blocked.set()
            resume.wait(30)
        return original_fit(self, *args, **kwargs)

    expected = sweep(WPSVM(2), X, Y, {"lam": [1, 10]}, cv=5)["score"]
    monkeypatch.setattr(WPSVM, "fit", fit_with_blocking)
    tab = configure_sweep(panel, "lam", "1, 10, 100, 1000")
    tab.form.cv.value = 5
    tab.run_button.click()
    assert is_blocked.wait(30) and tab.run_button.disabled
    tab.stop_button.click()
    assert "Stopped after 2 of 4" in tab.message.value
    assert not tab.run_button.disabled and not tab.use_best_button.disabled
    resume.set()
    tab.runner.wait_until_done()
    assert np.allclose(panel.results["score"], [*expected, np.nan, np.nan], equal_nan=True)


def test_run_is_disabled_until_sweep_is_stale():
    panel = explore(WPSVM(2), X, Y)
    tab = configure_sweep(panel, "lam", "1, 100")
    tab.run_button.click()
    first_sweep = panel.state.last_sweep
    tab.run_button.click()
    tab.run()
    tab.use_best_button.click()
    tab.run()
    assert panel.state.last_sweep is first_sweep and "Out of date" not in tab.message.value
    for changed_params, original_params in [({"pis": 7}, {"pis": 20}), ({"lam": 55}, {"lam": 1})]:
        panel.set(**changed_params)
        assert "Out of date" in tab.message.value and not tab.run_button.disabled
        panel.set(**original_params)
        assert "Out of date" not in tab.message.value
    tab.form.values[0].value = "1, 1000"
    assert "Out of date" in tab.message.value
    tab.run()
    assert panel.results["lam"].tolist() == [1, 1000] and "Out of date" not in tab.message.value


def test_use_best_refits_scored_model():
    panel = explore(StructuredMSVM(cv=2), X, Y)
    tab = configure_sweep(panel, "lam_theta", "0.001, 0.03")
    tab.run()
    initial_model = panel.estimator
    panel.set(lam_theta=0.01)
    panel.knobs["lam_theta"].auto_checkbox.value = True
    assert np.allclose(panel.estimator.scores(X), initial_model.scores(X), atol=1e-4)
    best = panel.results["lam_theta"][panel.results["score"].idxmax()]
    expected_model = StructuredMSVM(lam_theta=best, cv=2).fit(X, Y)
    for params in {}, {"lam": 0.1}:
        panel.set(**params)
        tab.use_best_button.click()
        assert panel.estimator.get_params() == expected_model.get_params()
        assert np.allclose(panel.estimator.scores(X), expected_model.scores(X), atol=1e-4)
