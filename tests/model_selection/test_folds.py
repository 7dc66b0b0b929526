"""Explicit splits and splitters as `cv`."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.base import clone
from sklearn.model_selection import GroupKFold, KFold, PredefinedSplit, StratifiedKFold
from table_helpers import MINIMAL_GRID, N_ROWS, NUMERIC_COLUMNS, make_patient_table

import wpsvm_nb as w
from wpsvm_nb.data import read_sample
from wpsvm_nb.model_selection.folds import make_folds


@pytest.fixture
def data():
    return make_patient_table()


@pytest.fixture
def incomplete(data):
    return data.assign(dose=data.dose.where(data.index >= 20))


@pytest.mark.parametrize("end", [250, N_ROWS])
def test_splits_index_the_rows_before_dropping(incomplete, end):
    def compute_scores(frame, cv):
        return w.WPSVMCV.from_formula("y ~ age + dose", frame, cv=cv, **MINIMAL_GRID).cv_scores_

    folds = list(KFold(3).split(incomplete[:end]))
    renumbered = [tuple(rows[rows >= 20] - 20 for rows in fold) for fold in folds]
    assert_allclose(
        compute_scores(incomplete, folds), compute_scores(incomplete[20:], renumbered), atol=1e-8
    )


@pytest.mark.parametrize(
    "estimator, table",
    [(w.WPSVMCV(**MINIMAL_GRID), "cv_scores_"), (w.MSVM(0.01), "lam_scores_")],
    ids=["WPSVMCV", "MSVM"],
)
def test_group_splitters_are_accepted_as_cv(data, estimator, table):
    def compute_scores(cv):
        return getattr(clone(estimator).set_params(cv=cv).fit(X, data.y, groups=groups), table)

    X, groups = data[NUMERIC_COLUMNS], np.arange(N_ROWS) // 10
    assert_allclose(
        compute_scores(GroupKFold(3)), compute_scores(list(GroupKFold(3).split(X, data.y, groups)))
    )


@pytest.mark.parametrize("splitter", [PredefinedSplit(np.arange(N_ROWS) % 3), KFold(3)])
def test_splitter_indexes_the_rows_before_dropping(incomplete, splitter):
    sample = read_sample(incomplete, formula="y ~ age + dose")
    folds = make_folds(sample, sample.X, splitter)
    for fold, (_, test) in zip(folds, splitter.split(incomplete), strict=True):
        assert np.array_equal(20 + np.flatnonzero(fold.validation), test[test >= 20])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("dropped_count", [1, 60])
def test_stratified_splitter_balances_the_remaining_rows(dropped_count):
    X, y = np.random.default_rng(0).normal(size=(120, 2)), np.arange(120) % 2
    sample = read_sample(X, y, 1.0 * (np.arange(120) >= dropped_count))
    folds = make_folds(sample, sample.X, StratifiedKFold(3))
    counts = [np.bincount(sample.y, fold.validation) for fold in folds]
    assert len(folds) == 3 and np.ptp(counts, axis=0).max() <= 1
