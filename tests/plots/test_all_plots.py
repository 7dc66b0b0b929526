"""Behavior shared by all plots: returned axes, literal labels, input validation and tables."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from plot_helpers import CLASSES, NAMES, SIGNS, VALUES, X, Y, render_svg
from sklearn.exceptions import NotFittedError

from wpsvm_nb import PSVM, SIR, WPSVM, KernelWPSVM, SparseWPSVM, StructuredMSVM, plots, sweep


@pytest.fixture(scope="module")
def structured_fit():
    frame = X.assign(level=np.where(VALUES[:, 0] > 0, "$u$", "<v>"))
    return StructuredMSVM(1e-3, 1e-4, [NAMES[:2]], cv=2).fit(frame, Y), frame


def test_plots_return_their_axes_and_escape_labels(linear_model, structured_fit):
    model, frame = structured_fit
    table = sweep(WPSVM(), X, Y, {"lam": [1, 10]}).assign(lam=NAMES[:2])
    for plot_function, args, expected_texts in [
        (plots.predictors, (linear_model, X, Y), CLASSES),
        (plots.boundaries, (linear_model, X, Y), CLASSES),
        (plots.eigenvalues, (linear_model,), ["kept: k = 2"]),
        (plots.loadings, (linear_model,), NAMES),
        (plots.pi_path, (linear_model,), NAMES),
        (plots.coef_path, (SparseWPSVM(penalty=0.01).fit(X, Y),), NAMES),
        (plots.theta_path, (model,), NAMES[:2]),
        (plots.held_out_loss, (model,), []),
        (plots.component_function, (model, "level"), [*CLASSES, "$u$", "<v>"]),
        (plots.component_function, (model, ":".join(NAMES[:2])), NAMES[:2]),
        (plots.decision_regions, (model, frame, Y, NAMES[:2]), [*CLASSES, *NAMES[:2]]),
        (plots.heat_map, (table, "lam"), NAMES[:2]),
    ]:
        ax = Figure().add_subplot()
        assert plot_function(*args, ax=ax) is ax and ax.has_data()
        svg = render_svg(ax)
        assert all(f"{text}</text>" in svg for text in expected_texts), plot_function.__name__
    assert not plt.get_fignums()


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda model: plots.eigenvalues(WPSVM()), NotFittedError, "not fitted"),
        (
            lambda model: plots.predictors(model, X, SIGNS),
            ValueError,
            "not one of the model's classes",
        ),
        (lambda model: plots.predictors(model, X, Y[1:]), ValueError, "inconsistent numbers"),
        (lambda model: plots.predictors(model, X, Y, (1, 3)), ValueError, "from 1 to 2"),
        (lambda model: plots.loadings(model, 3), ValueError, "direction"),
        (lambda model: plots.loadings(KernelWPSVM(1).fit(X, Y)), TypeError, "no loadings"),
        (lambda model: plots.pi_path(SIR().fit(X, Y)), TypeError, "no class weight"),
        (lambda model: plots.boundaries(model, X, Y, 1.5), ValueError, "between 0 and 1"),
        (lambda model: plots.boundaries(model, X, Y, columns=(0, 0)), ValueError, "two different"),
        (
            lambda model: plots.decision_regions(PSVM(1).fit(X, VALUES[:, 0]), X, Y),
            TypeError,
            "not a classifier",
        ),
        (plots.coef_path, TypeError, "needs a SparseWPSVM or a SparsePSVM; got WPSVM"),
        (lambda model: plots.coef_path(SparseWPSVM()), NotFittedError, "not fitted"),
        (
            lambda model: plots.held_out_loss(SparseWPSVM(penalty=0.5).fit(X, Y)),
            ValueError,
            "penalty=0.5 was not cross-validated",
        ),
        (
            lambda model: plots.effect(SparseWPSVM(penalty=0.5).fit(X, Y), NAMES[0]),
            ValueError,
            "the same rows chose the predictors",
        ),
        (plots.theta_path, TypeError, "needs a StructuredMSVM"),
        (plots.held_out_loss, TypeError, "needs an MSVM"),
    ],
)
def test_invalid_input_raises_and_leaves_no_figure(linear_model, call, error, message):
    with pytest.raises(error, match=message):
        call(linear_model)
    assert not plt.get_fignums()


def test_formula_supplies_response_and_incomplete_rows_are_omitted():
    frame = X.set_axis(list("abcd"), axis=1).assign(y=Y, g=np.arange(240) % 2 * 3)
    frame.loc[:9, "a"], frame.loc[10:14, "y"] = np.nan, None
    model, create_axes = WPSVM.from_formula("y ~ a + b + C(g)", frame), Figure().add_subplot
    reordered = frame[frame.columns[::-1]]
    for ax in (
        plots.predictors(model, frame, ax=create_axes()),
        plots.boundaries(model, frame, pis=0.5, ax=create_axes()),
        plots.boundaries(model, reordered, pis=0.5, columns=("a", "b"), ax=create_axes()),
    ):
        assert (
            sum(np.ma.count(collection.get_offsets()[:, 0]) for collection in ax.collections) == 225
        )
    boundary_points = pd.DataFrame(ax.lines[0].get_xydata(), columns=["a", "b"]).assign(g=3)
    intercept, coef = model.boundaries_at(0.5)
    f = intercept + (model.design_.transform(boundary_points) - model.mean_) @ coef[0]
    assert np.allclose(f, 0, atol=1e-6)
    with pytest.raises(ValueError, match="two different numeric"):
        plots.boundaries(model, frame, columns=("a", "c"))


def test_plots_accept_categorical_columns_and_missing_values():
    frame = X.set_axis(list("abcd"), axis=1).assign(site=np.where(VALUES[:, 2] > 1, "u", "v"))
    frame["count"] = pd.array([None, 1, 2, 5] * 60, dtype="Int64")
    frame.loc[:9, "a"], frame.loc[5:20, "site"] = np.nan, None
    y, create_axes = frame.pop("d").rename("dose"), Figure().add_subplot
    ax = plots.predictors(PSVM(1).fit(frame, y), frame, y, ax=create_axes())
    assert ax.get_ylabel() == "dose" and np.allclose(ax.collections[0].get_offsets()[:, 1], y)
    model = WPSVM(2).fit(frame, Y)
    ax = plots.boundaries(model, frame, Y, 0.5, columns=("a", "count"), ax=create_axes())
    rows = pd.DataFrame(ax.lines[0].get_xydata(), columns=["a", "count"])
    rows = rows.assign(b=frame.b.median(), c=frame.c.median(), site="v")[frame.columns]
    intercept, coef = model.boundaries_at(0.5)
    assert np.allclose(intercept + (model.design_.transform(rows) - model.mean_) @ coef[0], 0)
