"""Decision regions match the classifier's predictions."""

import numpy as np
from plot_helpers import VALUES, Y
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from wpsvm_nb import KernelWPSVM, plots


def _compute_polygon_membership(region, points):
    """Return, for each polygon of the filled contour `region`, which `points` it contains."""
    (path,) = region.get_paths()
    return [type(path)(curve).contains_points(points) for curve in path.to_polygons()]


def test_decision_regions_match_pipeline_predictions(ax):
    X_2d = VALUES[:, :2]
    model = make_pipeline(KernelWPSVM(1), LogisticRegression()).fit(X_2d, Y)
    regions = plots.decision_regions(model, X_2d, Y, ax=ax).collections[:2]
    is_inside = [sum(_compute_polygon_membership(region, X_2d)) % 2 for region in regions]
    assert np.mean(model.classes_[np.argmax(is_inside, axis=0)] == model.predict(X_2d)) > 0.98
