"""Users' files, as people really save them: CSV, TSV, xlsx, Parquet, JSON and fastText's format."""

from .formats import read_table
from .questions import Question
from .rows import Limits
from .table import Columns, LabelledRows, Table
from .text import ENCODINGS
from .writing import GUARD_NOTE, as_csv, as_file, as_xlsx

__all__ = [
    "ENCODINGS",
    "GUARD_NOTE",
    "Columns",
    "LabelledRows",
    "Limits",
    "Question",
    "Table",
    "as_csv",
    "as_file",
    "as_xlsx",
    "read_table",
]
