"""Labels in non-Latin scripts are drawn with fallback fonts."""

import io
import warnings

import matplotlib.pyplot as plt
import numpy as np
import pytest
from plot_helpers import SIGNS, X

from wpsvm_nb import WPSVM, plots


@pytest.mark.fonts
def test_chinese_hindi_and_thai_labels_have_no_missing_glyphs():
    frame = X.set_axis(["年龄", "रक्तचाप", "น้ำหนัก", "x 体重 वज़न"], axis=1)
    y = np.where(SIGNS > 0, "患病", "ปกติ")
    model = WPSVM(2).fit(frame, y)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        for ax in (
            plots.loadings(model),
            plots.pi_path(model),
            plots.boundaries(model, frame, y, columns=(0, 1)),
        ):
            ax.figure.savefig(io.BytesIO(), format="png")
            plt.close(ax.figure)
    assert plt.rcParams["font.family"] == plt.rcParamsDefault["font.family"]
