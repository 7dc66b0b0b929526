"""---
title: API reference
description: Every public class and function, from its docstring.
from: markdown-smart
---"""

import inspect
import re
from textwrap import dedent, fill, indent

import wpsvm_nb
from wpsvm_nb import datasets, metrics, plots, solvers, widgets
from wpsvm_nb.estimators.path import PiPath
from wpsvm_nb.estimators.sdr import BaseSDR
from wpsvm_nb.inference.estimates import Estimates
from wpsvm_nb.inference.results import Inference


def definitions(body):
    """A numpydoc list of parameters or attributes, as a Markdown list of definitions."""
    text = ""
    for head, meaning in re.findall(r"^(\S.*)\n?((?: +.*\n?)*)", body, flags=re.M):
        name, _, kind = head.partition(" : ")
        meaning = indent(dedent(meaning).strip(), "    ")[4:]
        text += f"`{name}`" + f" — {kind}" * bool(kind) + f"\n:   {meaning}\n\n"
    return text


def markdown(item):
    """A numpydoc docstring as Markdown."""
    text, *sections = re.split(r"^(.+)\n-{3,}\n", inspect.getdoc(item) or "", flags=re.M)
    for title, body in zip(sections[::2], sections[1::2], strict=True):
        text += f"\n\n**{title}**\n\n"
        if title == "Examples":
            text += f"```python\n{body.strip()}\n```"
        else:
            text += body if title in ("References", "Notes") else definitions(body)
    return text


def call(name, item):
    """A code block with the signature, less `self` and the types, which the docstring gives."""
    if not callable(item) or Exception in getattr(item, "__mro__", ()):
        return ""
    given = inspect.signature(item).parameters.values()
    bare = [p.replace(annotation=p.empty) for p in given if p.name != "self"]
    line = fill(f"{name}{inspect.Signature(bare)}", 90, subsequent_indent="    ")
    return f"```python\n{line}\n```"


def members(cls):
    """The documented public methods and properties that this package gives a class."""
    for name in sorted(dir(cls), key=lambda name: (name != "fit", name)):
        owner = next((base for base in cls.__mro__ if name in vars(base)), object)
        if owner.__module__.startswith("wpsvm_nb") and not name.startswith("_"):
            item = getattr(cls, name)
            described = hasattr(vars(owner)[name], "__get__") and item.__doc__
            if described and not name.endswith(("_", "_request")):
                yield name, item


def describe(name, item):
    module = inspect.getsource(inspect.getmodule(item))
    chapter = re.search(r"File to edit: \S*nbs/(\S+ipynb)", module)
    # The site's search has an entry for each heading of the second level.
    parts = [f"## {name} {{#{name}}}", call(name, item), markdown(item)]
    for member, value in members(item) if inspect.isclass(item) else ():
        parts += [
            f"<details><summary><code>.{member}</code></summary>",
            call(member, value),
            markdown(value),
            "</details>",
        ]
    print(*parts, f"[The chapter that defines it]({chapter[1]})", "", sep="\n\n")


def public(module):
    found = {name: getattr(module, name) for name in module.__all__}
    return {k: v for k, v in found.items() if getattr(v, "__module__", "").startswith("wpsvm_nb")}


top = dict(
    sorted(public(wpsvm_nb).items(), key=lambda pair: (not pair[0].startswith("WPSVM"), pair[0]))
)
estimators = {name: item for name, item in top.items() if hasattr(item, "fit")}
groups = {
    "Dimension reduction": {k: v for k, v in estimators.items() if issubclass(v, BaseSDR)},
    "Classifiers": {k: v for k, v in estimators.items() if not issubclass(v, BaseSDR)},
    "Functions": {k: v for k, v in top.items() if k not in {*estimators, *solvers.__all__}},
    "Results": {item.__name__: item for item in (Inference, Estimates, PiPath)},
}
for module in plots, widgets, solvers, datasets, metrics:
    short = module.__name__.rpartition(".")[2]
    groups[f"`{short}`"] = {f"{short}.{k}": v for k, v in public(module).items()}
for title, items in groups.items():
    print(f"# {title}\n")
    for name, item in items.items():
        describe(name, item)
