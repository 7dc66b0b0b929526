"""`str` of a `Table` is the text that statsmodels formats."""

import pytest

from wpsvm_nb.utils.formatting import Table

GRID = [["term", "effect", "P"], ["dose ≤ 2", "-0.25", "<0.001"], ["  b vs a", "", "[a]"]]


@pytest.mark.parametrize("width", [24, 78, 79])
@pytest.mark.parametrize("title", ["", "Effects", "Loadings"])
@pytest.mark.parametrize("has_header", [True, False])
def test_str_matches_statsmodels(width, title, has_header):
    table = Table(GRID, title, width, has_header)
    assert str(table) == table.as_text()
