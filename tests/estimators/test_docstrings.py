"""Every public name explains its parameters, and the examples in the docstrings run."""

import doctest
import inspect
import re

import pytest

import wpsvm_nb
from wpsvm_nb import datasets, metrics, plots, solvers, widgets
from wpsvm_nb.estimators.path import PiPath
from wpsvm_nb.inference.estimates import Estimates
from wpsvm_nb.inference.results import Inference

MODULES = wpsvm_nb, datasets, metrics, plots, solvers, widgets
EXPORTED = [getattr(module, name) for module in MODULES for name in module.__all__]
PUBLIC = {
    item.__name__: item
    for item in [*EXPORTED, Estimates, Inference, PiPath]
    if callable(item)
    and item.__module__.startswith("wpsvm_nb")
    and Exception not in getattr(item, "__mro__", ())
}
WITH_EXAMPLES = [n for n, item in PUBLIC.items() if inspect.isclass(item) or ">>>" in item.__doc__]
ESTIMATORS = [name for name in wpsvm_nb.__all__ if hasattr(PUBLIC.get(name), "fit")]


@pytest.mark.parametrize("name", WITH_EXAMPLES)
def test_examples_run(name):
    item = PUBLIC[name]
    test = doctest.DocTestParser().get_doctest(item.__doc__, {name: item}, name, None, 0)
    result = doctest.DocTestRunner().run(test)
    assert result.attempted, "a public class needs an Examples section"
    assert not result.failed


def find_documented_names(docstring):
    """Return the names with an entry in the Parameters section, or else the Attributes section.

    A docstring with neither section documents the names in backticks and its matrix symbols.
    """
    _, *parts = re.split(r"^(.+)\n-{3,}\n", docstring, flags=re.M)
    sections = dict(zip(parts[::2], parts[1::2], strict=True))
    section = sections.get("Parameters") or sections.get("Attributes")
    if section is None:
        return set(re.findall(r"`\**(\w+)", docstring)) | set(re.findall(r"\b[A-Z]\b", docstring))
    entries = re.findall(r"^([\w*][\w*, ]*?)(?: :.*)?$", section, flags=re.M)
    return {name.strip("* ") for entry in entries for name in entry.split(",")}


def test_name_mentioned_only_in_a_description_is_undocumented():
    docstring = "Fit.\n\nParameters\n----------\nlam, cv : float\n    Depends on `tol`.\n"
    assert find_documented_names(docstring) == {"lam", "cv"}


@pytest.mark.parametrize("name", PUBLIC)
def test_every_parameter_is_documented(name):
    docstring = inspect.getdoc(PUBLIC[name])
    parameters = set(inspect.signature(PUBLIC[name]).parameters) - {"X", "y"}
    assert parameters <= find_documented_names(docstring)
    assert not re.search(r"As (in|for) `", docstring)


@pytest.mark.parametrize("name", ESTIMATORS)
def test_estimators_have_references(name):
    assert "References\n" in PUBLIC[name].__doc__


@pytest.mark.parametrize("name", [name for name, item in PUBLIC.items() if inspect.isclass(item)])
def test_every_method_has_a_signature_for_help(name):
    methods = inspect.getmembers(PUBLIC[name], inspect.isfunction)
    assert all(inspect.signature(method) is not None for _, method in methods)
