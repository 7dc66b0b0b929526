"""Tables with mixed column types, shared by the input tests."""

import io

import numpy as np
import pandas as pd

from wpsvm_nb.data import read_sample

N_ROWS = 300


NUMERIC_COLUMNS = ["age", "dose", "noise"]


SITES = {1: "east", 2: "north", 3: "south"}


GRADES = ["low", "mid", "high"]


MINIMAL_GRID = {"n_components": 1, "lams": [10], "shrinkages": [0]}


def make_patient_table():
    """Return three numeric columns, a site from 1 to 3, and classes independent of `noise`."""
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(N_ROWS, 3)), columns=NUMERIC_COLUMNS)
    frame["site"] = rng.integers(1, 4, N_ROWS)
    risk = frame.age - frame.dose + 1.5 * (frame.site == 2) + rng.logistic(size=N_ROWS)
    return frame.assign(y=(risk > 0.5).astype(int))


def make_mixed_table(seed, n=120):
    """Return a table of mixed types with two incomplete columns, and a continuous response."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            "dose": rng.normal(size=n).round(3),
            "site": rng.choice(["north", "east", "south"], n),
            "visits": rng.poisson(3, n),
            "smoker": rng.random(n) < 0.4,
            "ward": rng.integers(1, 4, n),
        }
    )
    t = X.dose + (X.site == "east") + X.smoker + 0.5 * rng.normal(size=n)
    X["dose"], X["site"] = X.dose.mask(rng.random(n) < 0.1), X.site.mask(rng.random(n) < 0.1)
    return X, t


def encode_manually(X, train):
    """Return the expected encoding of a mixed table `X`, imputed from `train`."""
    dose = [X.dose.fillna(train.dose.mean()), X.dose.isna()]
    site = [X.site == "north", X.site == "south", X.site.isna()]
    return np.column_stack([*dose, *site, X.visits, X.smoker, X.ward == 2, X.ward == 3]) * 1.0


def encode_csv(text, formula=None, **options):
    """Return the encoded predictors of the CSV `text`; `options` go to read_csv."""
    table = pd.read_csv(io.StringIO(text), **options)
    return read_sample(table.drop(columns="y"), table.y, formula=formula).X


def convert_to_full_width(value):
    """Return the ASCII text of `value` in full-width characters."""
    return "".join(chr(ord(character) + 0xFEE0) for character in str(value))
