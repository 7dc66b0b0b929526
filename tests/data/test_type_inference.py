"""Ambiguous columns raise an error that gives the cause and the remedy."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from table_helpers import N_ROWS, NUMERIC_COLUMNS, encode_csv, make_mixed_table, make_patient_table

import wpsvm_nb as w
from wpsvm_nb.data import read_sample


@pytest.fixture
def data():
    return make_patient_table()


DAYS = pd.Series(pd.Timestamp("2020-01-01") + pd.to_timedelta(np.arange(N_ROWS) % 40, "D"))


AMBIGUOUS_COLUMNS = {
    "timestamps": (DAYS, "dates"),
    "date objects": (DAYS.dt.date, "dates"),
    "dates as text": (DAYS.dt.strftime("%d/%m/%Y"), "dates"),
    "durations": (DAYS - DAYS[0], "dates or times"),
    "periods": (DAYS.dt.to_period("M"), "dates"),
    "identifier": ([f"t{i}" for i in range(N_ROWS)], "identifier"),
    "identifier as category": (pd.Categorical(range(N_ROWS)), "identifier"),
    "question mark": (["1.5", "2.5", "?"] * 100, "'\\?'.*na_values"),
    "word among counts": (["1", "2", "n/a"] * 100, "'n/a'.*na_values"),
    "word among floats": ([1.5, 2.5, "refused"] * 100, "'refused'"),
    "decimal commas": (["1,5", "2,25", "3"] * 100, "decimal"),
    "percentages": (["1%", "25%", "3%"] * 100, "percent"),
    "postcodes": ([f"{i % 50:05}" for i in range(N_ROWS)], "to_numeric"),
}


@pytest.fixture
def spreadsheet():
    X, t = make_mixed_table(0)
    return X.assign(visits=X.visits.astype("Int64").mask(X.index < 3), y=1 * (t > 0.7))


@pytest.mark.parametrize("formula", [None, "."])
@pytest.mark.parametrize("kind", AMBIGUOUS_COLUMNS)
def test_ambiguous_column_raises_with_the_remedy(data, kind, formula):
    cells, cause = AMBIGUOUS_COLUMNS[kind]
    X = data[NUMERIC_COLUMNS].assign(extra=cells)
    with pytest.raises(ValueError, match=f"'extra'.*{cause}.*categorical="):
        w.WPSVM(formula=formula).fit(X, data.y)
    term = read_sample(X, data.y, formula=formula, categorical=["extra"]).design.terms[-1]
    assert len(term.levels) == X.extra.nunique()


@pytest.mark.parametrize("formula", [None, "."])
def test_padded_cells_give_the_same_matrix(spreadsheet, formula):
    header, _, body = spreadsheet.to_csv(index=False).partition("\n")
    padded = body.replace(",", " , ")
    expected = encode_csv(f"{header}\n{body}", formula)
    assert_allclose(encode_csv(f"{header}\n{padded}", formula), expected)


def test_decimal_commas_raise_with_the_remedy(spreadsheet):
    text = spreadsheet.to_csv(index=False, sep=";", decimal=",")
    with pytest.raises(ValueError, match="'dose'.*`decimal`"):
        encode_csv(text, sep=";")
    assert_allclose(
        encode_csv(text, sep=";", decimal=","), encode_csv(spreadsheet.to_csv(index=False))
    )
