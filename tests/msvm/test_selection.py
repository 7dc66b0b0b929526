"""Screening and the selection of components."""

import numpy as np
import pandas as pd
import pytest
from msvm_helpers import make_fast_model, make_mixed_frame, sample_labels
from sklearn.feature_selection import f_classif
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from wpsvm_nb import StructuredMSVM
from wpsvm_nb.datasets import load_khan, make_toy, toy_probabilities


def test_gckl_selects_x1_in_toy_data():
    rows, labels = make_toy(random_state=0)
    model = StructuredMSVM(interactions=True).fit(rows, labels, true_proba=toy_probabilities(rows))
    assert model.theta_.index.tolist() == ["x1", "x2", "x1:x2"]
    assert model.get_support().tolist() == [True, False]
    gckl = ((1 - toy_probabilities(rows)) * np.maximum(model.scores(rows) + 0.5, 0)).sum() / 200
    assert model.lam_scores_.loss[model.lam_] == pytest.approx(gckl, rel=1e-3)


def test_khan_is_classified_with_few_genes():
    model, (rows, labels) = StructuredMSVM(screen=500).fit(*load_khan()), load_khan("test")
    assert np.sum(model.predict(rows) != labels) <= 1 and model.get_support().sum() <= 23
    model = make_fast_model(screen=500, warp=False, interactions=False).fit(*load_khan())
    best = np.argsort(-f_classif(*load_khan())[0])[:500]
    assert set(model.theta_.index) == set(rows.columns[best])


def test_screening_does_not_leak_into_the_folds():
    noise = np.random.default_rng(0).normal(size=(60, 2000))
    model = make_fast_model(screen=20, lam=1e-2, cv=5).fit(noise, np.arange(60) % 3)
    assert model.lam_theta_scores_.loss.min() > 1


def test_discrete_data_is_cross_validated_by_observation():
    rows = np.random.default_rng(0).integers(2, size=(300, 3))
    model = StructuredMSVM(interactions=True, n_lam_theta=8).fit(rows, rows[:, 0] ^ rows[:, 1])
    assert model.theta_[model.theta_ > 0].index.tolist() == ["x0:x1"]
    assert model.score(rows, rows[:, 0] ^ rows[:, 1]) == 1


def test_pure_interaction_is_selected_among_100_columns():
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(600, 100))
    model = StructuredMSVM().fit(
        rows, sample_labels(np.outer(rows[:, 3] * rows[:, 70], [2, 0, 0]), rng)
    )
    assert model.theta_[model.theta_ > 0].index.tolist() == ["x3:x70"]
    assert model.selection_frequency_["x3:x70"] == 1
    np.testing.assert_allclose(model.feature_importances_[[3, 70]], 0.5)


@pytest.mark.parametrize("interactions", [False, "auto", True])
def test_false_selection_rate_is_low_on_noise(interactions):
    rng, model, kept = np.random.default_rng(1), StructuredMSVM(interactions=interactions), []
    for k in [2, 3, 4] * 4:
        kept.append(model.fit(rng.normal(size=(150, 8)), rng.integers(k, size=150)).get_support())
    assert np.mean(kept) <= 0.05


def test_empty_selection_is_reported_and_predicts_priors():
    frame, labels = make_mixed_frame(90)[0], np.arange(90) % 3 == 0
    model = StructuredMSVM().fit(frame, labels)
    assert "No component" in str(model.summary()) and "none" in model.decisions_.reason["lam_theta"]
    assert model.transform(frame).shape == (90, 0) and not model.feature_importances_.any()
    assert not len(model.get_feature_names_out()) and model.component_scores(frame) == {}
    np.testing.assert_allclose(model.predict_proba(frame[["age"]]), [[2 / 3, 1 / 3]] * 90)


def test_factor_is_selected_as_group_and_predict_needs_only_selected_columns():
    rng, frame = np.random.default_rng(0), make_mixed_frame(300)[0]
    frame["ward"] = rng.choice(list("abcde"), 300)
    labels = sample_labels(np.c_[3 * (frame.site == "skin"), frame.dose / 5 - 5, np.ones(300)], rng)
    model = StructuredMSVM().fit(frame, labels)
    assert frame.columns[model.get_support()].tolist() == ["dose", "site"]
    expected = pd.get_dummies(frame[["dose", "site"]], drop_first=True).astype(float)
    np.testing.assert_array_equal(model.transform(frame), expected)
    assert model.get_feature_names_out().tolist() == ["dose", "site[T.lung]", "site[T.skin]"]
    for rows in frame[["dose", "site"]], frame.assign(age=np.nan, ward="new"):
        np.testing.assert_array_equal(model.predict_proba(rows), model.predict_proba(frame))
    with pytest.raises(ValueError, match="dose"):
        model.predict(frame[["site", "age"]])
    pipeline = make_pipeline(StructuredMSVM(), LogisticRegression(max_iter=999))
    assert pipeline.set_output(transform="pandas").fit(frame, labels).score(frame, labels) > 0.6


def test_grouped_folds_select_nothing_from_duplicates():
    rng, groups = np.random.default_rng(0), np.arange(240) // 6
    rows = rng.normal(size=(40, 10))[groups] + 0.01 * rng.normal(size=(240, 10))
    model, labels = StructuredMSVM(interactions=False), groups % 2
    assert model.fit(rows, labels).get_support().any()
    assert not model.fit(rows, labels, groups=groups).get_support().any()
