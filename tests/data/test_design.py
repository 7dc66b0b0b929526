"""`resolve_terms` maps names, positions and masks to the indices of terms."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from wpsvm_nb.data import read_sample, resolve_terms

LABELS = np.arange(12) % 2
VALUES = np.random.default_rng(0).uniform(1, 2, (12, 3))
FRAME = pd.DataFrame(VALUES, columns=["weight", "age", "dose"]).assign(site=list("abc") * 4)


@pytest.mark.parametrize(
    ("keep", "expected"),
    [
        (None, ()),
        ([], ()),
        ("site", (2,)),
        (1, (0,)),
        (("site", "age", "age"), (0, 2)),
        (pd.Index(["dose"]), (1,)),
        (np.array(["dose", "age"]), (0, 1)),
        (np.array([3, 1]), (0, 2)),
        ([False, True, False, True], (0, 2)),
        (np.zeros(4, bool), ()),
    ],
)
def test_positions_and_masks_count_input_columns(keep, expected):
    assert resolve_terms(read_sample(FRAME, LABELS, "weight").design, keep) == expected


@pytest.mark.parametrize(
    ("keep", "message"),
    [
        ("agee", "`forced` has 'agee'"),
        ("weight", "`forced` has 'weight'"),
        ([4], "`forced` has 4"),
        ([-1], "`forced` has -1"),
        (True, "`forced` has True"),
        ([["age"]], r"`forced` has \['age'\]"),
        ([True, False], "mask for `forced`.* 4 columns of X; got 2"),
    ],
)
def test_invalid_entry_raises_with_parameter_name(keep, message):
    with pytest.raises(ValueError, match=message):
        resolve_terms(read_sample(FRAME, LABELS, "weight").design, keep, "forced")


def test_formula_column_resolves_to_every_term_that_reads_it():
    design = read_sample(FRAME, LABELS, formula="age + np.log(age) + dose + age:dose").design
    assert resolve_terms(design, "age") == (0, 1, 3)
    assert resolve_terms(design, ["age:dose", "np.log(age)"]) == (1, 3)
    with pytest.raises(ValueError, match="`keep` has 'site'"):
        resolve_terms(design, "site")


@pytest.mark.parametrize("container", [np.asarray, sparse.csr_array])
def test_unnamed_columns_resolve_by_position_or_default_name(container):
    design = read_sample(container(VALUES), LABELS, accept_large=True).design
    assert resolve_terms(design, [2, "x0"]) == (0, 2)


def test_numeric_and_tuple_names_are_not_positions():
    design = read_sample(pd.DataFrame(VALUES, columns=[2, 5, 1]), LABELS).design
    assert resolve_terms(design, 2) == (0,)
    with pytest.raises(ValueError, match="never read as a position"):
        resolve_terms(design, [0])
    columns = pd.MultiIndex.from_product([["gene"], ["a", "b", "c"]])
    design = read_sample(pd.DataFrame(VALUES, columns=columns), LABELS).design
    assert resolve_terms(design, ("gene", "b")) == resolve_terms(design, [("gene", "b")]) == (1,)
