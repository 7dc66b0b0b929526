"""The command line, and what `import wpsvm_nb` loads."""

from process_helpers import run_python


def test_main_prints_feature_names():
    assert "clinton_view (per unit)" in run_python("-m", "wpsvm_nb")


def test_fit_imports_no_optional_library():
    code = """
import sys, wpsvm_nb
wpsvm_nb.WPSVM().fit(*wpsvm_nb.datasets.load_wdbc())
print(*sys.modules)
"""
    unused = {"matplotlib", "ipywidgets", "statsmodels", "osqp", "nbdev", "fastcore", "formulaic"}
    assert not unused & set(run_python("-c", code).split())
