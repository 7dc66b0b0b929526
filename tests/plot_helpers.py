"""Data and helpers for the tests of `plots`."""

import io

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from wpsvm_nb.datasets import make_model

# Labels that matplotlib or an SVG viewer would interpret as markup.
NAMES = ["$a_b$", "<b>x</b>", "_under", r"50% \frac{ $"]
CLASSES = [r"$\bad$", "<i>no</i>"]
VALUES, SIGNS, _ = make_model("IV", n=240, p=4, random_state=0)
X, Y = pd.DataFrame(VALUES, columns=NAMES), np.where(SIGNS > 0, *CLASSES)


def render_svg(ax):
    """Return the figure of `ax` as SVG, in which only mathtext is split into glyphs."""
    buffer = io.StringIO()
    with plt.rc_context({"svg.fonttype": "none"}):
        ax.figure.savefig(buffer, format="svg")
    return buffer.getvalue().replace("&lt;", "<").replace("&gt;", ">")
