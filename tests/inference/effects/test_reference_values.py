"""Effects on public tables against R's survey 4.1 and MASS; skipped unless WPSVM_DATA is set."""

import os
from pathlib import Path

import pandas as pd
import pytest

from wpsvm_nb import WPSVM

pytestmark = pytest.mark.skipif("WPSVM_DATA" not in os.environ, reason="WPSVM_DATA is not set")


def read_table(name):
    return pd.read_csv(Path(os.environ["WPSVM_DATA"]) / f"{name}.csv.gz")


@pytest.mark.parametrize(("strata", "std_error"), [("SDMVSTRA", 0.0078), (None, 0.010)])
def test_nhanes_matches_svypredmeans(strata, std_error):
    design = {"sample_weight": "WTMEC2YR", "groups": ["SDMVSTRA", "SDMVPSU"], "strata": strata}
    model = WPSVM.from_formula("y ~ race + agecat + RIAGENDR", read_table("nhanes"), **design)
    effect = model.inference().get_contrast("RIAGENDR", "male", "female").iloc[0]
    assert effect.estimate == pytest.approx(0.0202, abs=std_error / 4)
    assert effect.std_error == pytest.approx(std_error, rel=0.2)


def test_housing_matches_polr():
    options = {"sample_weight": "Freq", "weight_type": "frequency"}
    model = WPSVM.from_formula("y ~ Infl + Type + Cont", read_table("housing"), **options)
    table = model.inference().get_contrast("Type", "Terrace", "Tower").set_index("outcome")
    assert table.estimate["High"] == pytest.approx(0.239, abs=0.01)
