"""A canvas writes plain text, and replaces a failed plot by its error."""

import pytest
from matplotlib import rc_context
from widget_helpers import X, Y

from wpsvm_nb import (
    WPSVM,
)
from wpsvm_nb.plots.style import add_colorbar
from wpsvm_nb.widgets import explore
from wpsvm_nb.widgets.canvas import Canvas


def test_failed_plot_is_replaced_by_error_message(monkeypatch):
    panel = explore(WPSVM(2), X, Y)
    monkeypatch.setattr("wpsvm_nb.plots.loadings", lambda *args, **kwargs: 1 / 0)
    panel.set(lam=5)
    assert "division by zero" in panel.canvases["loadings"].value
    assert panel.canvases["eigenvalues"].svg and panel.still().data.startswith(b"\x89PNG")


@pytest.mark.parametrize("setting", ["axes.formatter.use_mathtext", "text.usetex"])
def test_tick_labels_are_plain_text_under_tex_styles(setting):
    def draw(ax):
        add_colorbar(ax, ax.scatter([0, 1e9], [0, 1], c=[0, 1]), "value")

    expected = Canvas()
    expected.show_plot(draw)
    with rc_context({setting: True}):
        actual = Canvas()
        actual.show_plot(draw)
    assert ">0.2<" in actual.svg and actual.svg == expected.svg
