"""Validation and encoding: from a user's table, labels, weights and groups to a `Sample`."""

from .arguments import read_labels, resolve_column_argument
from .design import Design, Formula, Term, resolve_terms
from .frames import as_frame, get_column_index, take_rows
from .sample import Sample
from .target import ResponseType
from .validation import Batch, as_sample, read_batch, read_sample

__all__ = [
    "Batch",
    "Design",
    "Formula",
    "ResponseType",
    "Sample",
    "Term",
    "as_frame",
    "as_sample",
    "get_column_index",
    "read_batch",
    "read_labels",
    "read_sample",
    "resolve_column_argument",
    "resolve_terms",
    "take_rows",
]
