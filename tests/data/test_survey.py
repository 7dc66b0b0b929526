"""Reading groups and strata, and the variance of a total between sampling units."""

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import sparse

from wpsvm_nb import PSVM, WPSVM
from wpsvm_nb.data import read_sample
from wpsvm_nb.datasets import load_nhanes
from wpsvm_nb.multi_index.sandwich import GroupTotals, make_sampling_design

NHANES_DESIGN = {"sample_weight": "WTMEC2YR", "groups": "SDMVPSU", "strata": "SDMVSTRA"}


def test_clusters_are_nested_and_named_columns_are_not_predictors():
    survey = load_nhanes()
    sample = read_sample(survey, formula="y ~ .", **NHANES_DESIGN)
    facts = sample.design.facts
    assert (facts["Groups"], facts["Strata"], facts["Design df"]) == ("31", "15", "16")
    assert {term.name for term in sample.design.terms} == {"race", "agecat", "RIAGENDR"}


def test_stratum_with_one_unit_is_named():
    survey = load_nhanes().query("SDMVSTRA != 83 or SDMVPSU == 1")
    with pytest.raises(ValueError, match=r"Stratum 83 has only one cluster.*merge"):
        WPSVM.from_formula("y ~ race", survey, **NHANES_DESIGN)
    with pytest.raises(ValueError, match=r"2 strata \('a', 'c'\) have only one row"):
        read_sample(np.eye(4), [0, 1, 0, 1], strata=list("abbc"))


def test_missing_stratum_is_an_error_only_in_a_used_row():
    X, y, strata = np.eye(5), [0, 1, 0, 1, 1], [1, 1, 2, 2, None]
    with pytest.raises(ValueError, match=r"strata is missing.*position 4"):
        read_sample(X, y, strata=strata)
    assert read_sample(X, y, [1, 1, 1, 1, 0], strata=strata).strata.df == 2


@pytest.mark.parametrize("has_groups", [False, True])
def test_subpopulation_total_matches_linearisation_on_all_units(has_groups):
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"stratum": np.arange(240) % 5, "cluster": np.arange(240) % 3})
    data = data.assign(x=rng.normal(data.stratum), y=rng.normal(size=240), w=rng.uniform(1, 4, 240))
    data.loc[(data.stratum == 0) & (data.cluster > 0), "w"] = 0
    data.loc[(data.stratum == 1) & (data.cluster == 0), "x"] = np.nan
    groups = "cluster" if has_groups else None
    sample = read_sample(data, None, "w", groups, "stratum", formula="y ~ x")
    design = make_sampling_design(sample)

    units = data.cluster if has_groups else data.index
    totals = (data.w * data.x.fillna(0)).groupby([data.stratum, units]).sum().groupby(level=0)
    variance = design.compute_total_variance(sample.weights * sample.weight_scale, sample.X.T)
    assert_allclose(variance.item(), totals.var() @ totals.size())
    assert design.df == (10 if has_groups else 235)


def test_emptied_cluster_counts_without_strata_unless_its_frequency_is_zero():
    X, y, groups = np.eye(8), np.arange(8) % 2, np.arange(8) // 2
    weights = 1.0 * (groups > 0)
    assert make_sampling_design(read_sample(X, y, weights, groups)).df == 3
    assert make_sampling_design(read_sample(X, y, weights, groups, weight_type="frequency")).df == 2


def test_group_totals_take_memory_linear_in_the_number_of_groups():
    totals = GroupTotals.from_rows(np.arange(900), np.ones((2, 900)))
    for _ in range(30):
        totals += GroupTotals.from_rows(np.arange(900), np.ones((2, 900)))
        assert totals.n_entries <= 2800
    assert (totals.merge_parts()[1] == 31).all()


def test_sparse_and_dask_input_give_the_in_memory_inference():
    rng = np.random.default_rng(0)
    X, strata = rng.normal(size=(300, 2)), np.arange(300) % 4
    y = X[:, 0] + (strata - 1.5) * (1 + X[:, 1] / 4) + rng.normal(size=300)
    frame = dd.from_pandas(pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "s": strata}), npartitions=2)
    expected, *results = (
        PSVM(1).fit(table, y, strata=labels).inference()
        for table, labels in [(X, strata), (sparse.csr_array(X), strata), (frame, "s")]
    )
    for result in results:
        assert_allclose(result.predictor_tests.pvalue, expected.predictor_tests.pvalue, rtol=1e-3)
        assert_allclose(result.slopes.bse, expected.slopes.bse, rtol=1e-3)
