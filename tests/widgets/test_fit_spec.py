"""The generated code reproduces the explorer's fit."""

from xml.etree import ElementTree

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.model_selection import KFold
from widget_helpers import VALUES, X, Y, evaluate_code, get_plot_markup

from wpsvm_nb import (
    MSVM,
    PSVM,
    SIR,
    WPSVM,
    SparseWPSVM,
    StructuredMSVM,
)
from wpsvm_nb.data import Formula
from wpsvm_nb.widgets import Exploration, explore


def test_explore_rejects_invalid_estimator_and_data():
    with pytest.raises(TypeError, match="takes an estimator"):
        explore(WPSVM, X, Y)
    with pytest.raises(ValueError, match="infinit"):
        explore(WPSVM(), X.mask(X > 2, np.inf), Y)


def make_mixed_table():
    table = X.set_axis(list("abc"), axis=1).assign(site=np.where(VALUES[:, 2] > 0, "u", "v"))
    table = table.assign(w=1.0 + np.arange(150) % 3, kind=list("pqr") * 50, sick=Y)
    table.loc[:4, "a"], table.loc[5:9, "kind"] = np.nan, None
    return table.set_axis(pd.Index([f"<id {j}>" for j in range(150)], name="patient"))


def get_svg_texts(canvas):
    return [text.text for text in ElementTree.fromstring(canvas.value).findall(".//{*}text")]


@pytest.mark.parametrize("convert_table", [pd.DataFrame, pl.from_pandas])
@pytest.mark.parametrize("weights", ["w", np.arange(150) % 4])
def test_code_reproduces_selection_of_response_and_columns(convert_table, weights):
    table, groups = convert_table(make_mixed_table()), np.arange(150) // 2
    panel = explore(WPSVM(2), table, sample_weight=weights, groups=groups)
    assert panel.estimator.classes_.tolist() == sorted(set(Y))
    for method, response, columns in [(WPSVM, "kind", "b c site"), (PSVM, "a", "b kind sick")]:
        panel.choose(method, response=response, columns=columns.split())
        assert "failed" not in panel.message.value, panel.message.value
        assert [term.name for term in panel.estimator.design_.terms] == columns.split()
        assert all(canvas.svg for canvas in panel.canvases.values())
        reproduced = evaluate_code(panel, X=table, sample_weight=weights, groups=groups)
        assert np.allclose(reproduced.components_, panel.estimator.components_, atol=1e-4)
    fit = panel.estimator
    panel.choose(response="site")
    assert "failed" in panel.message.value and panel.estimator is fit


def test_code_reproduces_edited_formula():
    table = make_mixed_table()
    estimator = WPSVM(2, formula=Formula("sick ~ a + f(b) + site", context={"f": np.tanh}))
    panel = explore(estimator, table)
    assert panel.canvases["predictors"].value.count('"wpsvm-row"') == 145
    assert "patient <id 77>" in get_svg_texts(panel.canvases["predictors"])
    panel.data.formula.value = "kind ~ f(b) * c"
    panel.data.fit_button.click()
    assert panel.estimator.classes_.tolist() == list("pqr")
    reproduced = evaluate_code(panel, X=table, estimator=estimator)
    assert np.allclose(reproduced.components_, panel.estimator.components_, atol=1e-4)


def test_code_reproduces_parameters_without_literals():
    cost = pd.DataFrame([[0, 1], [3, 0]], np.unique(Y), np.unique(Y))
    for estimator in MSVM(cv=KFold(2), cost=cost), MSVM(cv=2, random_state=None):
        panel = explore(estimator, X, Y)
        reproduced = evaluate_code(panel, X=X, y=Y, estimator=estimator)
        assert np.allclose(reproduced.decision_function(X), panel.estimator.decision_function(X))


def test_keep_carries_over_to_methods_that_take_it():
    state = Exploration(StructuredMSVM(cv=2, keep=X.columns[2:]), X, Y)
    for method, arguments in [
        (SparseWPSVM, "keep=['c']"),
        (StructuredMSVM, "keep=['c']"),
        (WPSVM, ""),
    ]:
        assert state.choose(method), state.error
        assert state.code == f"{method.__name__}({arguments}).fit(X, y)"


def test_explorer_copies_input_table():
    table = X.copy()
    panel = explore(SIR(1), table, Y)
    before = get_plot_markup(panel)
    table.iloc[:] = 0.0
    panel.set(n_components=1)
    assert get_plot_markup(panel) == before
