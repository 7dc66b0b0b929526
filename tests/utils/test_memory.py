"""Memory limits."""

import psutil
import pytest
from process_helpers import linux_only, run_python

from wpsvm_nb.utils.memory import _iter_cgroup_available_bytes, get_available_memory


@linux_only
def test_oversized_input_is_rejected_before_allocation():
    code = """
import resource, numpy as np, psutil, pytest, wpsvm_nb as w
X = np.random.default_rng(0).normal(size=(300_000, 3))
y = X[:, 0] > 0
square = np.lib.stride_tricks.sliding_window_view(X.ravel()[:24_000], 12_000)
requests = {
    "10,000 rows": lambda: w.WPSVM().fit(square, y[:12_001]),
    "n_basis": lambda: w.KernelWPSVM(n_basis=75_000).fit(X, y),
    "columns": lambda: w.GradientWPSVM().fit(square[:1001], y[:1001]),
    "rows": lambda: w.MSVM(n_basis=None).fit(X, y),
    " rows": lambda: w.StructuredMSVM(n_basis=None).fit(X, y),
    "'pis' parameter": lambda: w.WPSVM(pis=10**9).fit(X, y),
}
for name in w.__all__:
    getattr(w, name)
w.WPSVM().fit(X[:500], y[:500])
cap = psutil.Process().memory_info().vms + 400_000_000
resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
for message, request in requests.items():
    with pytest.raises((ValueError, MemoryError), match=message) as caught:
        request()
    print(caught.value)
"""
    assert "Unable to allocate" not in run_python("-c", code)


@linux_only
@pytest.mark.parametrize("limit, used", [("RLIMIT_AS", "vms"), ("RLIMIT_DATA", "data")])
def test_available_memory_respects_ulimit(limit, used):
    import resource

    kind, before = getattr(resource, limit), resource.getrlimit(getattr(resource, limit))
    resource.setrlimit(kind, (getattr(psutil.Process().memory_info(), used) + 10**8, before[1]))
    try:
        available = get_available_memory()
    finally:
        resource.setrlimit(kind, before)
    assert available == pytest.approx(10**8, rel=0.1)


@pytest.mark.parametrize(
    "entry, directory, limit, use, inactive_key",
    [
        ("0::/job/step", "job", "max", "current", "inactive_file"),
        (
            "4:memory:/job/step",
            "memory/job",
            "limit_in_bytes",
            "usage_in_bytes",
            "total_inactive_file",
        ),
    ],
)
def test_available_memory_respects_parent_cgroup(
    tmp_path, entry, directory, limit, use, inactive_key
):
    files = {
        "proc/self/cgroup": f"7:cpu:/other\n{entry}\n",
        f"sys/fs/cgroup/{directory}/step/memory.{limit}": "max\n",
        f"sys/fs/cgroup/{directory}/memory.{limit}": "1000\n",
        f"sys/fs/cgroup/{directory}/memory.{use}": "700\n",
        f"sys/fs/cgroup/{directory}/memory.stat": f"anon 600\n{inactive_key} 50\n",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert list(_iter_cgroup_available_bytes(tmp_path)) == [350]
