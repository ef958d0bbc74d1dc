"""The labels of a saved guesser or run."""

from ..storage.parts import Parts
from .trace import UND

MAX_LABELS = 250  # a saved run holds each gold label in one byte
MAX_LABEL_LENGTH = 100


def read_labels(parts: Parts) -> tuple[str, ...]:
    labels = tuple(parts.value("labels", list))
    valid = all(isinstance(label, str) and 0 < len(label) <= MAX_LABEL_LENGTH for label in labels)
    if not valid or UND in labels or not 2 <= len(set(labels)) == len(labels) <= MAX_LABELS:
        raise ValueError("its labels are not valid")
    return labels
