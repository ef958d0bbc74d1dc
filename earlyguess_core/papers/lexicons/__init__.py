"""Word lists, as ``train`` takes them. A line is some labels, a weight, a colon and the terms."""

from collections import defaultdict
from pathlib import Path

Weighted = dict[str, dict[str, float]]


def read(*names: str) -> Weighted:
    """Where two lists give a label the same term, the later one counts."""
    lexicon: Weighted = defaultdict(dict)
    for name in names:
        for line in Path(__file__).with_name(f"{name}.txt").read_text("utf-8").splitlines():
            if not line.startswith("#"):
                heading, terms = line.split(": ")
                *labels, weight = heading.split()
                for label in labels:
                    lexicon[label] |= dict.fromkeys(terms.split(", "), float(weight))
    return dict(lexicon)
