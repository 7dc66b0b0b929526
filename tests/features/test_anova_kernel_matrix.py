"""The values and the memory use of the exact ANOVA kernel."""

import tracemalloc
from itertools import combinations

import numpy as np
from multicategory_helpers import make_anova_kernel

from wpsvm_nb.features.anova import AnovaKernel, list_anova_components


def test_kernel_is_centered_semidefinite_and_clipped():
    kernel, grid = make_anova_kernel(1), (np.arange(2000)[:, None] + 0.5) / 2000
    endpoints = np.array([[0.0], [1.0]])
    np.testing.assert_allclose(720 * kernel(endpoints, endpoints), [[186, -174], [-174, 186]])
    np.testing.assert_allclose(kernel(grid[::100], grid).mean(axis=1), 0, atol=1e-8)
    np.testing.assert_array_equal(kernel(np.array([[-3.0], [9.0]]), grid), kernel(endpoints, grid))
    levels, term_offsets = np.array([0, 3, 3, 3]), np.array([0, 1, 4])
    Z = np.c_[np.random.default_rng(0).random(40), np.eye(3)[np.arange(40) % 3]]
    K = AnovaKernel(levels, [((1, 0),)], term_offsets=term_offsets)(Z[:3], Z[:3])
    np.testing.assert_allclose(K, (np.eye(3) - 1 / 3) / 2)
    kernel = AnovaKernel(
        levels, list_anova_components(levels, [0, 1], [(0, 1)], True), term_offsets=term_offsets
    )
    assert np.linalg.eigvalsh(kernel(Z, Z)).min() > -1e-12


def test_peak_memory_is_independent_of_component_count():
    Z, kernel = (
        np.random.default_rng(0).random((300, 30)),
        make_anova_kernel(30, combinations(range(30), 2)),
    )
    kernel(Z[:2], Z), kernel.evaluate_components(Z[:2], (Z, Z[:, :3]))
    tracemalloc.start()
    K, G = kernel(Z, Z), kernel.evaluate_components(Z, (Z, Z[:, :3]))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(G) == 465 and peak < 15 * K.nbytes
    np.testing.assert_allclose(G.sum(axis=0), K @ Z[:, :3], atol=1e-9)
