"""Compilation and its disk cache."""

import os
import shutil
from pathlib import Path

import pytest
from process_helpers import linux_only, run_python

import wpsvm_nb
from wpsvm_nb.utils.jit import jit


@linux_only
def test_fit_succeeds_in_read_only_install(tmp_path):
    package = tmp_path / "wpsvm_nb"
    source = Path(wpsvm_nb.__file__).parent
    shutil.copytree(source, package, ignore=shutil.ignore_patterns("__pycache__"))
    for module in package.rglob("__init__.py"):
        (module.parent / "__pycache__").touch()  # a file in its place stops even root from caching
    env = {key: value for key, value in os.environ.items() if key != "NUMBA_CACHE_DIR"}
    env |= {"HOME": os.devnull, "XDG_CACHE_HOME": os.devnull, "PYTHONPATH": str(tmp_path)}
    code = "import wpsvm_nb as w; w.WPSVM(1).fit(*w.datasets.load_wdbc()); print(w.__file__)"
    assert run_python("-c", code, cwd=tmp_path, env=env).startswith(str(package))
    assert not list(tmp_path.rglob("*.nbi"))


@linux_only
def test_jit_tolerates_full_disk_and_corrupt_cache(tmp_path):
    (tmp_path / "loop.py").write_text(
        "from wpsvm_nb.utils.jit import jit\n@jit\ndef f(x): return -x"
    )
    code = """
import pathlib, resource, importlib, loop
limits = resource.getrlimit(resource.RLIMIT_FSIZE)
resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
print(loop.f(1))
resource.setrlimit(resource.RLIMIT_FSIZE, limits)
print(importlib.reload(loop).f(2))
(index,) = pathlib.Path().rglob("*.nbi")
index.write_bytes(b"damaged")
print(importlib.reload(loop).f(3))
"""
    env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    assert run_python("-c", code, cwd=tmp_path, env=env).split() == ["-1", "-2", "-3"]


def test_fit_matches_with_jit_disabled():
    code = """
import wpsvm_nb as w
X, y = w.datasets.make_model("I", 60, 3, random_state=0)[:2]
tall = w.datasets.make_model("I", 6000, 2, random_state=0)[:2]
for model in w.WPSVM(1), w.WPSVM(1, solver="path"), w.KernelWPSVM(1), w.SparseWPSVM(1):
    print(*model.set_params(pis=3).fit(X, y).transform(X)[:3, 0])
print(*w.WPSVM(1, pis=2).fit(*tall).transform(tall[0])[:3, 0])
"""
    interpreted = run_python(
        "-W", "error::RuntimeWarning", "-c", code, env=os.environ | {"NUMBA_DISABLE_JIT": "1"}
    )
    expected = [float(token) for token in run_python("-c", code).split()]
    assert [float(token) for token in interpreted.split()] == pytest.approx(expected, abs=1e-5)


def test_cache_is_replaced_when_another_module_changes(tmp_path):
    package = tmp_path / "wpsvm_nb"
    source = Path(wpsvm_nb.__file__).parent / "utils"
    shutil.copytree(source, package / "utils", ignore=shutil.ignore_patterns("__pycache__"))
    (package / "__init__.py").touch()
    (package / "caller.py").write_text(
        "from .constants import OFFSET\nfrom .utils.jit import jit\n"
        "@jit\ndef add_offset(x): return x + OFFSET"
    )
    code = "from wpsvm_nb.caller import add_offset as f; print(f(0), f.stats.cache_hits.total())"
    env = os.environ | {"PYTHONPATH": str(tmp_path), "NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    for offset, expected_hit_count in (1, 0), (2, 0), (2, 1):
        (package / "constants.py").write_text(f"OFFSET = {offset}")
        output = run_python("-B", "-c", code, cwd=tmp_path, env=env)
        assert output.split() == [str(offset), str(expected_hit_count)]
        assert len(list(tmp_path.rglob("*.nb[ic]"))) == 2


def test_clone_shares_the_cache_of_an_equal_installed_copy(tmp_path):
    source = Path(wpsvm_nb.__file__).parent / "utils"
    for name in "installed", "clone", "edited":
        package = tmp_path / name / "wpsvm_nb"
        shutil.copytree(source, package / "utils", ignore=shutil.ignore_patterns("__pycache__"))
        (package / "__init__.py").write_text("# edited" if name == "edited" else "")
        (package / "loop.py").write_text("from .utils.jit import jit\n@jit\ndef f(x): return -x")
    code = f"""
import importlib, sysconfig, numba
sysconfig.get_path = lambda name: {str(tmp_path / "installed")!r}
f = importlib.import_module("wpsvm_nb.loop").f
print(f(1), f.stats.cache_hits.total())
"""
    env = {key: value for key, value in os.environ.items() if key != "NUMBA_CACHE_DIR"}
    for name, expected_hit_count in ("clone", 0), ("edited", 0), ("installed", 1):
        output = run_python("-c", code, cwd=tmp_path / name, env=env)
        assert output.split() == ["-1", str(expected_hit_count)]


def test_callee_is_compiled_only_into_its_caller():
    @jit
    def compute_square(x):
        return x * x

    @jit
    def sum_squares(x, y):
        return compute_square(x) + compute_square(y)

    assert sum_squares(3, 4) == 25 and not compute_square.signatures
    assert compute_square(5) == 25
