"""How `plots.loadings` draws a loading that has no interval."""

import numpy as np
from inference_helpers import make_skewed_data
from matplotlib.figure import Figure

from wpsvm_nb import WPSVM, plots


def test_loading_without_interval_is_not_drawn_as_significant():
    skewed_X, y = make_skewed_data()
    X = np.c_[np.log(skewed_X), np.arange(800) < 2]
    for shrinkage, n_crosses in [(0, 1), (0.3, 7)]:
        model = WPSVM(1, shrinkage=shrinkage).fit(X, y)
        ax = plots.loadings(model, ax=Figure().subplots())
        dots, crosses = ax.collections[-2:]
        assert (len(dots.get_offsets()), len(crosses.get_offsets())) == (7 - n_crosses, n_crosses)
        assert ("shrinkage" if shrinkage else "too few rows") in ax.get_xlabel()
