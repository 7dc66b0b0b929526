"""Validation of class labels."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from table_helpers import GRADES, NUMERIC_COLUMNS, make_patient_table

import wpsvm_nb as w
from wpsvm_nb.data import read_sample


@pytest.fixture
def data():
    return make_patient_table()


@pytest.fixture
def grade(data):
    return pd.cut(data.age + data.dose, [-np.inf, -0.6, 0.6, np.inf], labels=GRADES)


def test_labels_that_differ_by_whitespace_raise(data):
    with pytest.raises(ValueError, match="only by spaces"):
        w.MSVM().fit(data[NUMERIC_COLUMNS], ["ill", "well", "well "] * 100)


def test_ordered_response_keeps_its_order_and_rejects_an_unlabeled_cost(data, grade):
    X, cost = data[["age", "noise"]], np.array([[0, 1, 1], [1, 0, 1], [9, 9, 0]])
    assert read_sample(X, grade).design.class_order == tuple(GRADES)
    with pytest.raises(ValueError, match="cost"):
        w.MSVM(0.01, cost=cost).fit(X, grade)


@pytest.mark.parametrize(
    "estimator", [w.MSVM(0.01), w.StructuredMSVM(n_lam_theta=3), w.WPSVMClassifier()], ids=repr
)
def test_labels_accept_object_dtype(data, estimator):
    X, labels = data[NUMERIC_COLUMNS], data.y.astype(object)
    model = clone(estimator).fit(X, labels)
    assert model.score(X, labels) == np.mean(model.predict(X) == data.y) > 0.6
