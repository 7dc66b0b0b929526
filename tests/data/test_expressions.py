"""Formula expressions on columns with unusual dtypes and names."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from table_helpers import N_ROWS, SITES, make_patient_table

import wpsvm_nb as w


@pytest.fixture
def data():
    return make_patient_table()


@pytest.fixture
def named_sites(data):
    return data.assign(site=data.site.map(SITES))


@pytest.fixture
def weights():
    return pd.Series(np.random.default_rng(1).uniform(0.2, 3, N_ROWS))


def fit_formula(formula, frame, **options):
    """Return a one-component WPSVM fitted to `frame` by `formula`."""
    return w.WPSVM.from_formula(formula, frame, n_components=1, **options)


def fit_and_transform(formula, frame, **options):
    """Return the sufficient predictor of `frame` from `fit_formula`."""
    return fit_formula(formula, frame, **options).transform(frame)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("dtype", ["category", str])
def test_factor_column_accepts_integers_at_transform(data, dtype):
    model = fit_formula("y ~ age + dose + site", data.astype({"site": dtype}))
    assert_allclose(
        model.transform(data), fit_and_transform("y ~ age + dose + C(site)", data), atol=1e-8
    )


def test_numeric_column_accepts_object_dtype(named_sites):
    model = fit_formula("y ~ age + dose + site", named_sites.astype({"dose": object}))
    expected = fit_and_transform("y ~ age + dose + site", named_sites)
    assert_allclose(model.transform(named_sites), expected, atol=1e-8)
    assert_allclose(model.transform(named_sites.iloc[0].to_frame().T), expected[:1], atol=1e-8)


def test_reference_is_the_first_observed_category(named_sites):
    with_unused_category = named_sites.assign(
        site=pd.Categorical(named_sites.site, ["closed", "south", "east", "north"])
    )
    assert fit_formula("y ~ site", with_unused_category).design_.columns == (
        "site[T.east]",
        "site[T.north]",
    )


@pytest.mark.parametrize(
    "names, formula, reference",
    [
        ({"age": 2019, "dose": 2020}, "y ~ . - noise - site", "y ~ age + dose"),
        ({"dose": "daily dose"}, 'y ~ age + scale(Q("daily dose"))', "y ~ age + scale(dose)"),
        ({"noise": "C"}, "y ~ age + C(site)", "y ~ age + C(site)"),
    ],
)
def test_formula_accepts_non_identifier_and_shadowing_names(data, names, formula, reference):
    assert_allclose(
        fit_and_transform(formula, data.rename(columns=names)),
        fit_and_transform(reference, data),
        atol=1e-8,
    )


def test_dot_excludes_weight_and_group_columns(data, weights):
    frame = data[["age", "dose", "y"]].assign(share=weights, family=np.arange(N_ROWS) // 3)
    model = fit_formula("y ~ .", frame, sample_weight="share", groups="family")
    assert model.design_.columns == ("age", "dose")
    expected = fit_and_transform(
        "y ~ age + dose", frame, sample_weight=weights, groups=frame.family
    )
    assert_allclose(model.transform(frame), expected)
