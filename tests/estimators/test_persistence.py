"""An estimator unpickles in the version that pickled it, and in no other."""

import copy
import io
import pickle
import sys

import cloudpickle
import joblib
import pytest
from numpy.testing import assert_array_equal
from sklearn.base import clone

import wpsvm_nb
from wpsvm_nb import WPSVM
from wpsvm_nb.datasets import make_model

X, y, _ = make_model("I", 100, 3, random_state=0)


class CustomStateWPSVM(WPSVM):
    """A user's subclass whose `__getstate__` does not call `super()`."""

    def __getstate__(self):
        return dict(vars(self))


def copy_with_joblib(model):
    """Return `model` after `joblib.dump` and `joblib.load`."""
    buffer = io.BytesIO()
    joblib.dump(model, buffer)
    buffer.seek(0)
    return joblib.load(buffer)


COPY_FUNCTIONS = {
    "copy": copy.copy,
    "deepcopy": copy.deepcopy,
    "protocol 0": lambda model: pickle.loads(pickle.dumps(model, protocol=0)),
    "pickle": lambda model: pickle.loads(pickle.dumps(model)),
    "cloudpickle": lambda model: pickle.loads(cloudpickle.dumps(model)),
    "joblib": copy_with_joblib,
    "clone": lambda model: clone(model).fit(X, y),
}


@pytest.mark.parametrize("estimator_class", [WPSVM, CustomStateWPSVM])
@pytest.mark.parametrize("method", COPY_FUNCTIONS)
def test_copy_has_same_class_attributes_and_output(method, estimator_class):
    model = estimator_class(2).fit(X, y)
    copied = COPY_FUNCTIONS[method](model)
    assert type(copied) is estimator_class and vars(copied).keys() == vars(model).keys()
    assert_array_equal(copied.transform(X), model.transform(X))


def test_cloudpickle_serializes_a_local_subclass():
    class LocalWPSVM(WPSVM):
        pass

    assert pickle.loads(cloudpickle.dumps(LocalWPSVM(3))).n_components == 3


def test_other_version_raises_before_the_class_is_imported(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(wpsvm_nb, "__version__", "9.1.0")
        pickled = pickle.dumps(WPSVM(2).fit(X, y))
    monkeypatch.setitem(sys.modules, WPSVM.__module__, None)  # importing it now raises
    with pytest.raises(pickle.UnpicklingError, match=f"9.1.0 .* {wpsvm_nb.__version__}"):
        pickle.loads(pickled)


def test_version_check_keeps_its_import_path():
    # Every pickle since 0.3.0 starts with these two references.
    module = b"cwpsvm_nb.estimators.persistence\n"
    pickled = module + b"construct_estimator\n(" + module + b"check_pickle_version\n(V0.2.9\ntR."
    with pytest.raises(pickle.UnpicklingError, match="0.2.9"):
        pickle.loads(pickled)


@pytest.mark.parametrize(
    "pickled, error",
    [
        (b"\x80\x02cwpsvm_nb.estimators.linear\nSparsePSVM\n)\x81}b.", pickle.UnpicklingError),
        (b"cwpsvm_nb.estimators.classical\nSIR\n.", ModuleNotFoundError),
        (b"cwpsvm_nb.data.coding\nTableCoding\n.", ModuleNotFoundError),
    ],
    ids=["unfitted", "moved estimator", "moved attribute"],
)
def test_pickle_without_a_version_names_both_versions(pickled, error):
    with pytest.raises(error, match=f"0.2.0 or earlier .* {wpsvm_nb.__version__}"):
        pickle.loads(pickled)
