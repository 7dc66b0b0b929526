"""Sparse matrices and Dask collections are validated and encoded as in memory."""

import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from large_input_helpers import (
    FORMATS,
    assert_matches_dense_fit,
    disable_densification,  # noqa: F401 (autouse fixture)
    make_numeric_frame,
    make_sparse_regression,
)
from scipy import sparse
from sklearn.base import clone

from wpsvm_nb import (
    MSVM,
    WPSVM,
    KernelWPSVM,
)
from wpsvm_nb.data import encoding


def make_patient_frame(n=4000, levels=4):
    """Return a frame with a factor, a boolean, weights, missing values and the label `ill`."""
    rng = np.random.default_rng(0)
    site = np.sort(rng.integers(0, levels, n))  # so that no partition has every level
    frame = pd.DataFrame({"dose": rng.normal(size=n), "site": [f"s{k}" for k in site]})
    frame["treated"], frame["weight"] = rng.random(n) < 0.3, rng.uniform(1, 2, n)
    frame["ill"] = frame.dose + site % 2 + rng.logistic(size=n) > 0.5
    frame.loc[rng.random(n) < 0.05, "dose"] = np.nan
    frame.loc[rng.random(n) < 0.05, "site"] = None
    return frame


SHUFFLES = {
    "set_index": lambda partitioned: partitioned.set_index("key"),
    "sort_values": lambda partitioned: partitioned.sort_values("key"),
    "merge": lambda partitioned: partitioned.merge(
        dd.from_pandas(pd.DataFrame({"key": range(50), "u": 1.0}), npartitions=3), on="key"
    ),
}


def test_input_matrix_is_neither_modified_nor_referenced():
    X, f = make_sparse_regression(3000)
    repeated = sparse.csr_array((X.data.repeat(2) / 2, X.indices.repeat(2), 2 * X.indptr), X.shape)
    model, _ = assert_matches_dense_fit(WPSVM(1, pis=3), repeated, X.toarray(), f > 0.5)
    assert repeated.nnz == 2 * X.nnz
    before = model.boundaries_at(0.4)[1]
    repeated.data[:] = 0
    np.testing.assert_array_equal(model.boundaries_at(0.4)[1], before)


def test_dask_frame_with_factors_missing_values_and_an_empty_partition():
    frame = make_patient_frame()
    partitioned = dd.from_pandas(frame, npartitions=4)
    partitioned, frame = (
        partitioned.map_partitions(lambda part: part[part.index >= 1000]),
        frame[1000:],
    )
    X, large = frame.drop(columns="ill"), partitioned.drop(columns="ill")
    actual = WPSVM(1, pis=3).fit(large, partitioned.ill, sample_weight="weight")
    expected = WPSVM(1, pis=3).fit(X, frame.ill, sample_weight="weight")
    assert actual.design_.columns == expected.design_.columns
    assert actual.design_.facts == expected.design_.facts
    assert isinstance(actual.transform(large), da.Array)
    np.testing.assert_allclose(actual.transform(large).compute(), expected.transform(X), atol=1e-8)
    with pytest.raises(ValueError, match="feature names"):
        actual.transform(large.rename(columns={"dose": "mg"}))


@pytest.mark.filterwarnings("ignore:Column 'site' has")
def test_factor_with_many_levels_is_encoded_sparse(monkeypatch):
    frame = make_patient_frame(8000, 50)
    X, y = frame[["dose", "site", "treated"]], frame.ill
    new = X[:5].assign(site=["s3", "new", None, "s0", "s49"])
    expected = WPSVM(1, pis=3).fit(X, y)
    scores = expected.transform(new)
    monkeypatch.setattr(encoding, "MAX_EAGER_SIZE", 0)
    actual = WPSVM(1, pis=3).fit(X, y)
    assert sparse.issparse(actual.problem_.U.X)
    np.testing.assert_allclose(actual.transform(new), scores, atol=1e-7)


@pytest.mark.parametrize("input_format", FORMATS)
def test_invalid_input_raises(input_format):
    X, f = make_sparse_regression(3000)
    X, y = X.toarray(), f > 0.5
    with pytest.raises(TypeError, match="formula needs"):
        WPSVM(formula="x0 + x1").fit(FORMATS[input_format](X), y)
    with pytest.raises(ValueError, match="inconsistent"):
        WPSVM().fit(FORMATS[input_format](X), y[1:])
    with pytest.raises(ValueError, match="features|feature names"):
        WPSVM(1, pis=3).fit(FORMATS[input_format](X), y).transform(FORMATS[input_format](X[:, 1:]))
    X[2900, 3] = np.inf
    with pytest.raises(ValueError, match="Column 'x3' of X has infinity"):
        WPSVM().fit(FORMATS[input_format](X), y)


@pytest.mark.parametrize("shuffle", SHUFFLES)
@pytest.mark.parametrize(
    "model", [WPSVM(1, pis=3), KernelWPSVM(1, pis=3)], ids=["partitioned", "in_memory"]
)
def test_shuffled_dask_table_raises_until_persisted(model, shuffle):
    frame, columns = make_numeric_frame(600), ["a", "b"]
    partitioned = SHUFFLES[shuffle](dd.from_pandas(frame, npartitions=5))
    expected = clone(model).fit(frame[columns], frame.y)
    for X, y in [
        (partitioned[columns], partitioned.y),
        (partitioned[columns].to_dask_array(), partitioned.y.compute().to_numpy()),
        (partitioned[columns].compute(), partitioned.y),
    ]:
        with pytest.raises(ValueError, match="another order each time"):
            clone(model).fit(X, y)
    with pytest.raises(ValueError, match="another order each time"):
        expected.score(partitioned[columns], partitioned.y)
    partitioned = partitioned.persist()
    actual = clone(model).fit(partitioned[columns], partitioned.y)
    assert actual.score(partitioned[columns], partitioned.y) == expected.score(
        frame[columns], frame.y
    )


def test_dask_frame_and_misaligned_response_raise():
    frame = make_numeric_frame()
    X = dd.from_pandas(frame[["a", "b"]].sort_values("a"), npartitions=3, sort=False)
    model = WPSVM(1, pis=3).fit(X, frame.y[frame.a.sort_values().index])
    for call in model.fit, model.score:
        with pytest.raises(ValueError, match="another order"):
            call(X, frame.y)


@pytest.mark.parametrize("model", [KernelWPSVM(1, pis=3), MSVM(lam=0.01)], ids=repr)
def test_dask_frame_keeps_its_names_when_loaded_into_memory(model):
    frame = make_numeric_frame(300)
    partitioned = dd.from_pandas(frame, npartitions=3)
    model.fit(partitioned[["a", "b"]], partitioned.y)
    assert model.feature_names_in_.tolist() == ["a", "b"]
    with pytest.raises(ValueError, match="feature names"):
        model.predict(partitioned[["b", "a"]])
