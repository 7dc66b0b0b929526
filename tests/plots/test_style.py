"""Figure creation, and the limit on labeled curves."""

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.figure import Figure

from wpsvm_nb import WPSVM, plots


def test_figure_is_created_when_ax_is_none(linear_model):
    figure = plots.eigenvalues(linear_model).figure
    assert plt.get_fignums() == [figure.number]
    plt.close(figure)


def test_only_largest_of_many_columns_are_labeled(ax):
    X_wide = np.random.default_rng(0).normal(size=(40, 2000))
    X_wide[:20, 1234] += 10
    model = WPSVM(1).fit(X_wide, np.arange(40) < 20)
    labels = [text.get_text() for text in plots.pi_path(model, ax=ax).get_legend().get_texts()]
    assert len(labels) == 7 and labels[0] == "x1234"
    ax = plots.loadings(model, ax=Figure().add_subplot())
    assert len(ax.get_yticklabels()) == 15 and "no intervals" in ax.get_xlabel()
