"""Component functions, importances and confidence bands."""

import numpy as np
import pytest
from msvm_helpers import make_fast_model, make_mixed_frame, sample_labels
from scipy.special import softmax

from wpsvm_nb import StructuredMSVM


@pytest.mark.parametrize("rule", ["logistic", "argmax"])
def test_component_functions_sum_to_decision_function(rule):
    frame, labels = make_mixed_frame(120)
    name, pairs = "dose (linear):site", [("site", "dose"), (0, 2)]
    model = make_fast_model(interactions=pairs, split_linear=True, rule=rule).fit(frame, labels)
    assert model.theta_[name] > 0 and model.score(*make_mixed_frame(500)) > 0.9
    assert model.get_support(indices=True).tolist() == [0, 1]
    assert not model.component_function("year").to_numpy().any()
    parts = model.component_scores(frame)
    np.testing.assert_allclose(model.intercept_ + sum(parts.values()), model.scores(frame))
    np.testing.assert_allclose([part.mean(axis=0) for part in parts.values()], 0, atol=1e-10)

    grid = model.component_function(name, points=5).index.to_frame(index=False)
    total = 0
    for kept in parts:
        function = model.component_function(kept, points=5).reset_index()
        total += grid.merge(function, how="left").iloc[:, -2:].to_numpy()
    offset = model.decision_function(grid) - (total[:, 1] - total[:, 0])
    assert np.ptp(offset) < 1e-8
    fractions = model.component_shares("site")
    np.testing.assert_allclose(fractions, frame.site.value_counts(normalize=True)[fractions.index])


def test_importances_match_component_standard_deviations():
    rng = np.random.default_rng(0)
    rows = np.c_[rng.normal(size=1500), rng.random(1500) < 0.03]
    parts = rows * [1.5, 3]
    model = StructuredMSVM(lam_theta=0).fit(rows, parts.sum(axis=1) + rng.logistic(size=1500) > 0)
    sizes = parts.std(axis=0)
    np.testing.assert_allclose(model.feature_importances_, sizes / sizes.sum(), atol=0.08)
    assert "held-out" not in str(model.summary()).lower()


def test_probabilities_are_accurate_and_bands_cover_truth():
    covered, widths, errors = [], [], []
    for seed in range(8):
        rng = np.random.default_rng(seed)
        rows = rng.uniform(-1, 1, (400, 2))
        logits = np.outer(rows[:, 0], [2, 0, -2])
        model = StructuredMSVM(interactions=False).fit(rows, sample_labels(logits, rng))
        lower, upper = model.component_band("x0")
        truth = np.outer(lower.index - rows[:, 0].mean(), [2, 0, -2])
        covered.append(np.mean((lower < truth) & (truth < upper)))
        errors.append(np.abs(model.predict_proba(rows) - softmax(logits, axis=1)).mean())
        widths.append(np.mean(upper - lower))
    assert np.mean(covered) > 0.88 and np.mean(widths) < 0.8 and np.mean(errors) < 0.035
