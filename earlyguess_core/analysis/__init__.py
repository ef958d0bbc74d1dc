"""Every number on the results pages, as pure functions of a Run. Shares are from 0 to 1."""

from .calibration import errors as calibration_errors
from .calibration import errors_by_length, reliability_table
from .changes import before_and_after
from .comparing import compare
from .curves import by_dialect, by_length
from .markers import shipped_markers
from .outcomes import outcomes as outcomes_by_text
from .overview import by_label, confusion_table, scores, sizes, summary
from .rule_tables import best_pair, rule_grid, rule_table, threshold_curves
from .upper_bound import bounds, by_word, captured

__all__ = [
    "before_and_after",
    "best_pair",
    "bounds",
    "by_dialect",
    "by_label",
    "by_length",
    "by_word",
    "calibration_errors",
    "captured",
    "compare",
    "confusion_table",
    "errors_by_length",
    "outcomes_by_text",
    "reliability_table",
    "rule_grid",
    "rule_table",
    "scores",
    "shipped_markers",
    "sizes",
    "summary",
    "threshold_curves",
]
