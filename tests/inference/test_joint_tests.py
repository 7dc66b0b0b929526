"""How `group_test` resolves and excludes columns."""

import numpy as np
import pandas as pd
import pytest

from wpsvm_nb import WPSVM


def test_group_test_accepts_mask_and_numpy_index(model_i_data):
    results = WPSVM().fit(*model_i_data).inference()
    assert results.group_test(np.arange(4) > 1).equals(results.group_test(["x2", "x3"]))
    assert results.group_test(np.int64(2)).equals(results.group_test(2))
    with pytest.raises(ValueError, match="each of 4"):
        results.group_test([True, False])


def test_group_test_names_excluded_columns(skewed_data):
    X = pd.DataFrame(skewed_data[0], columns=list("abcdef")).eval("twice = 2 * a")
    results = WPSVM().fit(X, skewed_data[1]).inference()
    joint = results.group_test(["d", "twice"])
    assert "excluded twice" in joint.reason
    assert joint.statistic == results.group_test("d").statistic


@pytest.mark.parametrize("names", [[3, 2, 1, 7, 8, 9], [("a", j) for j in range(6)]])
def test_non_string_column_names(skewed_data, names):
    results = (
        WPSVM()
        .fit(pd.DataFrame(skewed_data[0], columns=pd.Index(names)), skewed_data[1])
        .inference()
    )
    unnamed = WPSVM().fit(*skewed_data).inference()
    assert results.predictor_tests.index.tolist() == names == results.tidy().term.tolist()
    assert results.group_test([names[1]]).statistic == pytest.approx(
        unnamed.group_test([1]).statistic
    )
    assert "are associated after adjustment" in " ".join(str(results).split())
