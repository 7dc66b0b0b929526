"""Sliders, text boxes and checkboxes display the fitted values."""

import pytest
from widget_helpers import X, Y

from wpsvm_nb import (
    WPSVM,
    StructuredMSVM,
)
from wpsvm_nb.widgets import explore
from wpsvm_nb.widgets.controls import parse_values


def test_auto_checkbox_restores_automatic_value():
    panel = explore(WPSVM(), X, Y)
    control, auto_lam = panel.knobs["lam"], panel.estimator.lam_
    control.input.value = 3
    assert not control.auto_checkbox.value
    control.auto_checkbox.value = True
    assert panel.code == "WPSVM().fit(X, y)" and control.input.value == auto_lam


def test_slider_range_extends_to_include_value():
    panel = explore(WPSVM(1, pis=99), X, Y)
    lam, pis = panel.knobs["lam"], panel.knobs["pis"]
    assert pis.input.value == 99
    for value in 3.25e7, 1.5e-7:
        panel.set(lam=value)
        assert lam.input.value == float(lam.text_box.value) == panel.estimator.lam_ == value
    pis.text_box.value = "1,000"
    assert pis.input.value == len(panel.estimator.pis_) == 1000
    pis.text_box.value = "2,5"
    assert "one number or several" in panel.message.value and pis.text_box.value == "1000"
    panel = explore(StructuredMSVM(1e-3, 0, cv=2), X, Y)
    assert panel.knobs["lam_theta"].text_box.value == "0" and panel.estimator.lam_theta_ == 0


@pytest.mark.parametrize("text", ["10,100", "0,5", "1 000", "1,00,000", "1e", "(1)x 2x"])
def test_parse_values_rejects_ambiguous_numbers(text):
    with pytest.raises(ValueError, match="Cannot read|one number or several"):
        parse_values(text)
