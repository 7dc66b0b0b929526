"""The loadings plot shows the model's standardized loadings and intervals."""

import numpy as np
import pytest
from plot_helpers import X, Y

from wpsvm_nb import SIR, WPSVM, SparseWPSVM, plots
from wpsvm_nb.datasets import make_model


def test_loadings_are_standardized_with_confidence_intervals(ax):
    rows, y, _ = make_model("I", p=4, random_state=0)
    rows *= [1, 10, 100, 0.1]
    model, sd = WPSVM(1).fit(rows, y), rows.std(axis=0)
    plots.loadings(model, alpha=0.1, ax=ax)
    bounds = model.inference().loadings.conf_int(0.1).to_numpy() * sd[:, None]
    values = model.components_[0] * sd
    order = np.argsort(-np.abs(values))
    bars, dots = ax.collections
    assert np.allclose(dots.get_offsets()[:, 0], values[order])
    assert np.allclose(np.array(bars.get_segments())[:, :, 0], bounds[order])


@pytest.mark.parametrize("model", [SIR(1), SparseWPSVM(1, penalty=0.5)])
def test_loadings_without_inference_have_no_intervals(model, ax):
    plots.loadings(model.fit(X, Y), ax=ax)
    _, dots, crosses = ax.collections
    assert len(crosses.get_offsets()) == np.count_nonzero(model.components_)
    assert not len(dots.get_offsets()) and "no intervals" in ax.get_xlabel()
