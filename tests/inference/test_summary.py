"""The layout and escaping of the summary."""

import re
from html.parser import HTMLParser

import numpy as np
import pandas as pd
from statsmodels.iolib.summary import Summary

from wpsvm_nb import WPSVM
from wpsvm_nb.datasets import make_model


def test_summary_escapes_column_and_class_names(model_i_data):
    names = ["<b>x</b>", "a_b%", r"$\input{x}$ & #1^~", 'two\nlines, "quoted"']
    summary = (
        WPSVM()
        .fit(
            pd.DataFrame(model_i_data[0], columns=names), np.where(model_i_data[1] > 0, "<i>", "$")
        )
        .summary()
    )
    assert isinstance(summary, Summary) and all(name in str(summary) for name in names[:3])

    parser, tags, text = HTMLParser(), set(), []
    parser.handle_starttag, parser.handle_data = lambda tag, _: tags.add(tag), text.append
    parser.feed(summary._repr_html_())
    assert not tags & {"b", "i"} and {*names[:3], "<i>"} <= set(text)

    latex = summary._repr_latex_()
    assert r"\textless{}b\textgreater{}x" in latex and r"a\_b\%" in latex
    assert r"\$\textbackslash{}input\{x\}\$ \& \#1\textasciicircum{}\textasciitilde{}" in latex
    assert r"dimension $\leq$ 1" in latex and "≤" not in latex
    assert '"two\\nlines, ""quoted"""' in summary.as_csv()


def test_summary_shows_every_term_and_direction_within_100_characters():
    X, y, _ = make_model("I", 3000, 60, random_state=0)
    summary = WPSVM(8).fit(X[:, ::-1], y).summary()
    assert max(map(len, str(summary).splitlines())) <= 100
    assert [row[0].split()[0] for row in summary.tables[1].data[1:]] == [f"x{j}" for j in range(60)]
    panels = [table.data for table in summary.tables if table.title == "WPSVM: loadings"]
    assert len(panels) > 1 and all(len(panel) == 61 for panel in panels)
    assert sum(cell.startswith("dir ") for panel in panels for cell in panel[0]) == 8


def test_every_format_has_the_table_titles_and_no_zero_pvalue(model_i_data):
    model = WPSVM().fit(*model_i_data)
    summary = model.summary()
    for text in summary.as_text(), summary.as_html(), summary.as_latex(), summary.as_csv():
        assert "Multi-index model: tests of dimension" in text and "WPSVM: loadings" in text
    assert summary.tables[1].data[1][-2:] == ["<0.001", "<0.001"]
    assert "WPSVM: tests of dimension" in str(model.summary(tests="wald"))


def test_summary_names_collinear_and_aliased_columns(model_i_data):
    X = pd.DataFrame(model_i_data[0], columns=list("abcd")).eval("d = c + d / 10\ntwice = 2 * a")
    notes = WPSVM().fit(X, model_i_data[1]).summary().notes
    (aliased,) = (note for note in notes if note.startswith("Aliased"))
    (collinear,) = (note for note in notes if "VIF" in note)
    assert aliased.endswith(": twice.")
    assert sorted(re.findall(r"(\w+) \(\d", collinear)) == ["c", "d"]


def test_first_table_has_effects_of_pos_label_beside_their_own_terms():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.uniform(1, 4, (400, 3)), columns=["dose", "a", "b"])
    frame["y"] = np.where(frame.dose - 2.5 > rng.logistic(size=400), "ill", "well")
    results = WPSVM(1, formula="y ~ log(dose) + a * b").fit(frame).inference(pos_label="ill")
    table = results.summary(0.1).tables[1]
    rows = {row[0]: row[1:] for row in table.data}
    assert "Pr(y = ill)" in table.title
    assert rows["term"] == ["effect", "[0.05", "0.95]", "P", "Holm adj. P"]
    effects = results.get_margeff(alpha=0.1).set_index("term")
    expected = effects.loc[["dose", "a"], ["estimate", "conf_low", "conf_high"]]
    dose, a = rows["log(dose) (per unit of dose)"], rows["a (per unit) [a]"]
    np.testing.assert_allclose(np.array([dose[:3], a[:3]], float), expected, rtol=0.01)
    assert float(dose[1]) > 0 and dose[3:] == ["<0.001", "<0.001"] and a[3:] == ["", ""]
    assert rows["a:b"][:3] == ["", "", ""]
    assert rows["a:b"][3] == f"{results.predictor_tests.pvalue['a:b']:.3f}"
