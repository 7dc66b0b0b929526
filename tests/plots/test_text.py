"""Abbreviated names remain distinct."""

import numpy as np
import pytest
from matplotlib.figure import Figure
from plot_helpers import SIGNS, X

from wpsvm_nb import WPSVM, plots
from wpsvm_nb.plots.text import abbreviate_name


@pytest.mark.parametrize(
    "stem", ["a_long_common_start_", "患者报告的睡眠质量", "रोगी_की_नींद_", "คุณภาพการนอน"]
)
def test_abbreviations_are_distinct_with_common_prefix_and_suffix(stem):
    names = [f"{stem * 3}{a}{stem * 2}{b}{stem}" for a in "pq" for b in "12"]
    abbreviations = [abbreviate_name(name, 26, names) for name in names]
    assert len(set(abbreviations)) == 4 and max(map(len, abbreviations)) < len(names[0]) * 0.7
    assert abbreviate_name(names[0][:-1], 26, names) != abbreviate_name(
        names[0], 26, [names[0][:-1]]
    )


def test_plot_labels_are_distinct_for_long_names():
    names = [f"questionnaire_section_b_item_{j}_at_the_second_visit" for j in range(4)]
    frame, y = X.set_axis(names, axis=1), np.where(SIGNS > 0, *names[:2])
    model = WPSVM(2).fit(frame, y)
    create_axes = Figure().add_subplot
    for count, texts in [
        (4, plots.loadings(model, ax=create_axes()).get_yticklabels()),
        (4, plots.pi_path(model, ax=create_axes()).get_legend().get_texts()),
        (2, plots.predictors(model, frame, y, ax=create_axes()).get_legend().get_texts()),
    ]:
        assert len({text.get_text() for text in texts}) == count
