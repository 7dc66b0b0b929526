"""The weights and the class that `plots.response` draws."""

import numpy as np
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose
from plot_helpers import CLASSES, X, Y

from wpsvm_nb import WPSVM, KernelWPSVM, plots

COUNTS = np.random.default_rng(0).integers(0, 4, len(Y)) * np.where(CLASSES[0] == Y, 3, 1)


def draw_lines(*args, **options):
    """Return the coordinates (m, 2) of the curve and then of the observed points."""
    ax = plots.response(*args, ax=Figure().add_subplot(), **options)
    return np.vstack([line.get_xydata() for line in ax.lines])


@pytest.mark.parametrize("estimator", [WPSVM, KernelWPSVM])
def test_training_weights_equal_repeated_rows(estimator):
    model = estimator(2, weight_type="frequency").fit(X, Y, COUNTS)
    rows = np.arange(len(Y)).repeat(COUNTS)
    expected = draw_lines(model, X.iloc[rows], Y[rows])
    assert_allclose(draw_lines(model, X, Y), expected, atol=1e-9)
    assert_allclose(draw_lines(model, X[::-1], Y[::-1], sample_weight=COUNTS[::-1]), expected)
    new_rows = X + 0.1
    assert_allclose(draw_lines(model, new_rows, Y), draw_lines(model, new_rows, Y, sample_weight=1))


def test_named_weight_column_is_read_from_new_rows():
    frame = X.assign(count=COUNTS)
    model = WPSVM(1).fit(frame[:160], Y[:160], "count").remove_data()
    rows = np.arange(160, len(Y)).repeat(COUNTS[160:])
    expected = draw_lines(model, frame.iloc[rows], Y[rows], sample_weight=1)
    assert_allclose(draw_lines(model, frame[160:], Y[160:]), expected)


def test_pos_label_draws_the_complement(linear_model):
    first, second = (draw_lines(linear_model, X, Y, pos_label=label) for label in CLASSES)
    assert_allclose(first[:, 1], 1 - second[:, 1], atol=1e-12)
    assert_allclose(draw_lines(linear_model, X, Y), second)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"pos_label": "yes"}, "pos_label must be one of"),
        ({"sample_weight": "count"}, "not among the columns"),
        ({"sample_weight": np.r_[np.nan, COUNTS[1:]]}, "sample_weight"),
        ({"sample_weight": -COUNTS}, "negative"),
    ],
)
def test_invalid_options_raise(linear_model, options, message):
    with pytest.raises(ValueError, match=message):
        draw_lines(linear_model, X, Y, **options)
