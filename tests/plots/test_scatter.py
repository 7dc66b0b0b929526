"""Row subsampling and class colors in scatter plots."""

import numpy as np
import pandas as pd
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from plot_helpers import CLASSES, NAMES, render_svg
from scipy import sparse

from wpsvm_nb import SIR, WPSVM, plots
from wpsvm_nb.datasets import make_model


def test_subsample_keeps_all_rows_of_rare_class(linear_model, ax):
    rows = pd.DataFrame(np.random.default_rng(0).normal(size=(100_000, 4)), columns=NAMES)
    plots.predictors(linear_model, rows, np.where(np.arange(100_000) < 50, *CLASSES), ax=ax)
    n_rare, n_common = (len(collection.get_offsets()) for collection in ax.collections)
    assert n_rare == 50 and n_common <= 3000
    assert f"({n_common:,} of 99,950)" in render_svg(ax)


def test_26_classes_have_distinct_colors_and_median_annotations(ax):
    rng, letters = np.random.default_rng(0), [chr(65 + j) for j in range(26)]
    centers, codes = 9 * rng.normal(size=(26, 2)), np.arange(520) % 26
    rows, y = centers[codes] + rng.normal(size=(520, 2)), np.array(letters)[codes]
    model = SIR(2).fit(rows, y)
    plots.predictors(model, rows, y, ax=ax)
    assert len({to_hex(collection.get_facecolor()[0]) for collection in ax.collections}) == 26
    assert [text.get_text() for text in ax.texts] == letters
    assert np.allclose(ax.texts[3].get_position(), np.median(model.transform(rows)[y == "D"], 0))


def test_sparse_input_matches_dense_input():
    rows, y, _ = make_model("IV", n=3500, p=3, random_state=0)
    model = WPSVM(2).fit(rows, y)
    dense_points, sparse_points = (
        plots.predictors(model, table, y, ax=Figure().gca()).collections[0].get_offsets()
        for table in (rows, sparse.coo_array(rows))
    )
    assert np.allclose(dense_points, sparse_points)
