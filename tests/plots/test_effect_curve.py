"""`plots.effect` draws the table of adjusted predictions, and the weighted distribution."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from plot_helpers import CLASSES, NAMES, VALUES, X, Y, render_svg
from sklearn.exceptions import NotFittedError

from wpsvm_nb import PSVM, WPSVM, KernelWPSVM, plots

LEVELS = ["$u$", "_v"]
FRAME = X[NAMES[:2]].assign(level=np.where(VALUES[:, 2] > 0, *LEVELS))


def get_legend_texts(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def test_curve_and_band_are_the_adjusted_predictions_of_pos_label(linear_model, ax):
    assert plots.effect(linear_model, NAMES[0], pos_label=CLASSES[0], alpha=0.2, ax=ax) is ax
    table = linear_model.inference().get_adjusted_prediction(NAMES[0], alpha=0.2)
    assert_allclose(ax.lines[0].get_xydata(), np.c_[table.value, 1 - table.estimate])
    band = ax.collections[0].get_paths()[0].vertices[:, 1]
    assert_allclose([band.min(), band.max()], [1 - table.conf_high.max(), 1 - table.conf_low.min()])
    svg = render_svg(ax)
    assert f"of y = {CLASSES[0]}</text>" in svg and f"{NAMES[0]}</text>" in svg
    assert "80% intervals" in svg and ax.get_yticks().min() >= 0


def test_factor_has_points_with_intervals_above_its_weighted_counts(ax):
    counts = np.where(FRAME.level == LEVELS[0], 3, 1)
    model = PSVM(weight_type="frequency").fit(FRAME, pd.Series(VALUES[:, 3], name="cost"), counts)
    plots.effect(model, "level", ax=ax)
    table = model.inference().get_adjusted_prediction("level")
    assert_allclose(ax.lines[0].get_xydata(), np.c_[[0, 1], table.estimate])
    intervals = np.array(ax.collections[0].get_segments())[:, :, 1]
    assert_allclose(intervals, table[["conf_low", "conf_high"]])
    first, second = (bar.get_height() for bar in ax.patches)
    assert_allclose(first / second, counts[counts == 3].sum() / counts[counts == 1].sum())
    assert ax.get_ylabel() == "adjusted mean of cost"
    assert all(f"{level}</text>" in render_svg(ax) for level in LEVELS)


def test_many_classes_with_by_get_one_panel_each(ax):
    rng, grades = np.random.default_rng(0), ["low", "mid", "high"]
    y = pd.cut(VALUES[:, 0] + rng.logistic(size=240), [-np.inf, -1, 1, np.inf], labels=grades)
    model = WPSVM(1).fit(FRAME, y)
    plots.effect(model, NAMES[0], by="level", ax=ax)
    table = model.inference().get_adjusted_prediction(NAMES[0], by="level")
    assert [panel.get_title() for panel in ax.child_axes] == [f"y = {grade}" for grade in grades]
    for panel, grade in zip(ax.child_axes, grades, strict=True):
        for line, level in zip(panel.lines, LEVELS, strict=True):
            expected = table[(table.outcome == grade) & (table.level == level)]
            assert_allclose(line.get_ydata(), expected.estimate)
    assert all(f"{level}</text>" in render_svg(ax) for level in LEVELS)
    assert get_legend_texts(plots.effect(model, "level", ax=ax.figure.add_subplot())) == grades


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda model: plots.effect(KernelWPSVM(), 0), TypeError, "KernelWPSVM has no inference"),
        (lambda model: plots.effect(WPSVM(), 0), NotFittedError, "not fitted"),
        (lambda model: plots.effect(model, "age"), ValueError, "`term` has 'age'"),
        (lambda model: plots.effect(model, 0, by=0), ValueError, "must differ"),
        (lambda model: plots.effect(model, 0, pos_label=1), ValueError, "pos_label must be"),
        (
            lambda model: plots.effect(WPSVM(1).fit(X.assign(unit=1.0), Y), "unit"),
            ValueError,
            "'unit' cannot be estimated",
        ),
    ],
)
def test_invalid_input_raises_and_leaves_no_figure(linear_model, call, error, message):
    with pytest.raises(error, match=message):
        call(linear_model)
    assert not plt.get_fignums()
