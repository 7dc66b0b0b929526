"""Data and helpers for the tests of `widgets`."""

import numpy as np
import pandas as pd

from wpsvm_nb.datasets import make_model

# The labels contain HTML and mathtext, which the explorer must escape.
VALUES, SIGNS, _ = make_model("IV", n=150, p=3, random_state=0)
X = pd.DataFrame(VALUES, columns=["<b>x</b>", "$a_b$", "c"])
Y = np.where(SIGNS > 0, "<i>yes</i>", "no")


def get_plot_markup(panel):
    """Return the markup of each canvas of `panel`, by name."""
    return {name: canvas.value for name, canvas in panel.canvases.items()}


def evaluate_code(panel, **arguments):
    """Run the imports and code of `panel` with only the `arguments` of `explore` in scope."""
    exec(panel.state.fit.spec.imports, arguments)
    return eval(panel.code, arguments)
