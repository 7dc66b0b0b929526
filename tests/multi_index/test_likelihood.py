"""The likelihood of sparse rows against that of the same rows made dense."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse

from wpsvm_nb.linalg.operators import AffineOperator
from wpsvm_nb.multi_index import likelihood
from wpsvm_nb.multi_index.link import Link


@pytest.mark.parametrize("class_count", [2, 3, None])
def test_sparse_rows_give_the_dense_quadratic_model(class_count, monkeypatch):
    monkeypatch.setattr(likelihood, "SPARSE_BLOCK_ROWS", 512)
    rng, n, p = np.random.default_rng(0), 900, 130
    X = sparse.csr_array(np.c_[rng.normal(size=n), np.eye(p)[rng.integers(p, size=n), 1:]])
    Z = AffineOperator(X, rng.normal(size=(p, p)), rng.normal(size=p))
    y = rng.integers(class_count, size=n) if class_count else rng.normal(size=n)
    data = likelihood.Likelihood.from_response(Z, y, rng.uniform(0.5, 2, n), class_count)
    dense = replace(data, Z=np.asarray(Z))
    link = Link.create_zero(rng.normal(size=(p, 2)) / p, data.family)
    link = link.with_rbf_basis(dense.Z, data.w, 1.0)
    link = replace(link, A=0.1 * rng.normal(size=link.A.shape))
    rows = np.arange(0, n, 4)
    subsets = [each.select_rows(rows, data.w[rows]) for each in (data, dense)]
    for actual, expected in (data, dense), subsets:
        assert sparse.issparse(actual.Z.X)
        np.testing.assert_allclose(actual.compute_losses(link), expected.compute_losses(link))
        models = actual.compute_quadratic_model(link), expected.compute_quadratic_model(link)
        for actual_part, expected_part in zip(*models, strict=True):
            np.testing.assert_allclose(actual_part, expected_part, atol=1e-8)
