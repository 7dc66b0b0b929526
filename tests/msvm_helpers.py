"""Data and estimators shared by the tests of the multicategory methods."""

import numpy as np
import pandas as pd
from sklearn.base import clone

from wpsvm_nb import MSVM, StructuredMSVM
from wpsvm_nb.datasets import make_toy

X, y = make_toy(90, random_state=0)
X_NEW = make_toy(50, random_state=1)[0]
FAST_MODEL = StructuredMSVM(1e-4, n_lam_theta=4, cv=2)
MODELS = [
    MSVM(cv=3),
    MSVM(kernel="linear", cv=3),
    StructuredMSVM(interactions=True, n_lam_theta=5, cv=3),
]


def make_fast_model(**params):
    """Return a `StructuredMSVM` with a short search, and with `params` set."""
    return clone(FAST_MODEL).set_params(**params)


def make_mixed_frame(n):
    """Return a frame and labels whose association with dose is reversed at one of three sites."""
    rng = np.random.default_rng(n)
    site, dose = rng.choice(["lung", "skin", "bone"], n), rng.uniform(10, 50, n)
    frame = pd.DataFrame({"dose": dose, "site": site, "age": rng.random(n), "year": 2004})
    return frame, (dose > 30) ^ (site == "bone")


def sample_labels(logits, rng):
    """Draw one class code for each row from softmax(`logits`)."""
    return (logits + rng.gumbel(size=logits.shape)).argmax(axis=1)
