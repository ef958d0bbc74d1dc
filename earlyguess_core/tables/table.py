"""A table: which columns hold the text, the label and the speaker, and what was read."""

import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ..errors import EarlyGuessError, EarlyGuessWarning
from . import names
from .labels import plain_label, sort_out
from .questions import Question, counted, listed
from .rows import Row, is_blank

_SAMPLE = 2000


class LabelledRows(NamedTuple):
    texts: list[str]
    labels: list[str]
    groups: list[str] | None


class Columns(NamedTuple):
    """Places in a table, from 0."""

    text: int
    label: int | None = None
    group: int | None = None


@dataclass(frozen=True)
class Table:
    format: str  # as people call it, such as "CSV" or "JSON Lines"
    columns: list[str]  # "1", "2" and so on where there is no header
    rows: list[Row] = field(default_factory=list)
    header: list[str] | None = None  # its cells as they came
    header_line: int | None = None  # 0 if there is none; None where the format names the columns
    sheet: str | None = None
    sheets: list[str] = field(default_factory=list)
    options: frozenset[str] = frozenset({"encoding"})  # the reading options that its format takes
    notes: list[str] = field(default_factory=list)  # what was passed over

    @property
    def headings(self) -> list[str]:
        """The columns' names for writing the table again: an empty one stays empty."""
        return self.header or self.columns

    def column(self, place: int) -> list[str]:
        return [row.cells[place] for row in self.rows]

    def find(self, name: str, option: str = "text_column") -> int:
        """A column by its name, in any letter case, or by its number from 1."""
        for key in (str, names.folded):
            places = [i for i, column in enumerate(self.columns) if key(column) == key(name)]
            if len(places) == 1:
                return places[0]
        if name.isdecimal() and 1 <= int(name) <= len(self.columns):
            return int(name) - 1
        problem = "more than one" if places else "no"
        raise Question(f"There is {problem} column {name!r}.", option, self.columns)

    def text_candidates(self) -> list[int]:
        """The columns that could hold the text. With exactly one, the file is not ambiguous."""
        if len(self.columns) == 1:
            return [0]
        samples = [self._sample(place) for place in range(len(self.columns))]
        named = names.named(self.columns, names.TEXT)
        taken = names.named(self.columns, names.LABEL) + self.group_candidates()
        # The words in a column's different values: labels repeat, and notes are mostly empty.
        words = {
            place: sum(any(map(str.isalpha, word)) for text in set(values) for word in text.split())
            for place, values in enumerate(samples)
            if place not in taken
        }
        most = max(words.values(), default=0)
        rich = [place for place, count in words.items() if count > most / 2]
        fullest = max((len(samples[place]) for place in rich), default=0)
        filled = [place for place in named if len(samples[place]) >= fullest / 2]
        return filled or sorted({*named, *rich})

    def label_candidates(self, text: int, group: int | None = None) -> list[int]:
        taken = {text, group, *self.group_candidates()}
        others = [place for place in range(len(self.columns)) if place not in taken]
        if named := names.named([self.columns[place] for place in others], names.LABEL):
            return [others[place] for place in named]
        filled = {place: values for place in others if (values := self._sample(place))}
        repeating = [
            place for place, values in filled.items() if 1 < len(set(values)) <= len(values) / 2
        ]
        return repeating or list(filled) or [p for p in self.group_candidates() if p != text]

    def group_candidates(self) -> list[int]:
        """The first column that plainly names speakers, if there is one."""
        return names.named(self.columns, names.SPEAKER)[:1]

    def text_column(self, name: str | None = None) -> int:
        return self.find(name) if name else self._only(self.text_candidates(), "text")

    def choose(
        self,
        text: str | None = None,
        label: str | None = None,
        group: str | Literal[False] | None = None,
    ) -> Columns:
        """The columns named, or the obvious ones. ``group=False`` takes no speakers."""
        texts = self.text_column(text)
        groups = self.find(group, "group_column") if group else None
        if label:
            labels = self.find(label, "label_column")
        else:
            labels = self._only(self.label_candidates(texts, groups), "label")
        if group is None:
            groups = next((p for p in self.group_candidates() if p not in (texts, labels)), None)
            try:
                if groups is not None:
                    self._speakers(groups, labels)
            except Question as question:  # nobody asked for this column, so it stops nothing
                warnings.warn(f"{question.problem} It was not used.", EarlyGuessWarning, 2)
                groups = None
        return Columns(texts, labels, groups)

    def labelled(
        self,
        text: str | None = None,
        label: str | None = None,
        group: str | Literal[False] | None = None,
        *,
        skip_bad_labels: bool = False,
    ) -> LabelledRows:
        """Texts, labels and perhaps speakers, from the columns named or from the obvious ones."""
        return self.labelled_by(*self.choose(text, label, group), skip_bad_labels=skip_bad_labels)

    def labelled_by(
        self,
        texts: int,
        labels: int | None,
        groups: int | None = None,
        *,
        known: Sequence[str] | None = None,
        skip_bad_labels: bool = False,
    ) -> LabelledRows:
        """A label is bad if it is missing, is several, or is not among the ``known`` ones."""
        if labels is None or labels == texts:
            raise EarlyGuessError("The text and the label must be different columns.")
        label_of, faults = sort_out(set(self.column(labels)), known)
        kept = [row for row in self.rows if row.cells[labels] in label_of]
        bad = [row for row in self.rows if row.cells[labels] in faults and not is_blank(row)]
        if bad and not (skip_bad_labels and kept):
            problem = (
                f"Line {bad[0].line:,} has {faults[bad[0].cells[labels]]} in column "
                f"{self.columns[labels]!r} ({counted(len(bad), 'row')} with a bad label in all)."
            )
            raise Question(problem, "skip_bad_labels") if kept else EarlyGuessError(problem)
        speakers = None
        if groups is not None:
            speaker_of = self._speakers(groups, labels)
            speakers = [speaker_of[row.cells[groups]] for row in kept]
        return LabelledRows(
            [row.cells[texts] for row in kept],
            [label_of[row.cells[labels]] for row in kept],
            speakers,
        )

    def describe(
        self,
        chosen: Columns | None = None,
        found: LabelledRows | None = None,
        *,
        rows: int | None = None,
    ) -> list[str]:
        """What was read, as sentences. ``rows`` is for a table that was read in batches."""
        count = len(self.rows) if rows is None else rows
        sheet = f" from sheet {self.sheet!r}" if self.sheet else ""
        header = {None: "", 0: ", with no header"}.get(
            self.header_line, f", with the header on line {self.header_line}"
        )
        said = [
            f"Read {counted(count, 'row')} of {self.format}{sheet}{header}.",
            f"Columns: {listed(self.columns)}.",
        ]
        for role, place in zip(("Text", "Label", "Speaker"), chosen or (), strict=False):
            if place is not None:
                said.append(f"{role} column: {listed([self.columns[place]])}.")
        if found:
            counts = Counter(found.labels).most_common()
            shown = ", ".join(f"{label[:40]} ({count:,})" for label, count in counts[:20])
            said.append(f"{counted(len(counts), 'label')}: {shown}{'...' if counts[20:] else '.'}")
            blank = sum(map(is_blank, self.rows))
            if skipped := count - blank - len(found.texts):
                said.append(f"Skipped {counted(skipped, 'row')} with a bad label.")
        return said + self.notes

    def _speakers(self, place: int, labels: int) -> dict[str, str]:
        """The speaker of each cell, if they can be held out."""
        column = f"The speaker column {self.columns[place]!r}"
        pairs = {(row.cells[place], row.cells[labels]) for row in self.rows}
        speakers = {cell: plain_label(cell) for cell in {cell for cell, _ in pairs}}
        label_of, _ = sort_out({label for _, label in pairs}, None)
        for row in self.rows:
            if not speakers[row.cells[place]] and row.cells[labels] in label_of:
                raise Question(f"{column} is empty on line {row.line:,}.", "group_column")
        spoken = {(speakers[cell], label_of[label]) for cell, label in pairs if label in label_of}
        counts = Counter(label for _, label in spoken)
        if lone := sorted(label for label, count in counts.items() if count == 1):
            raise Question(
                f"{column} has only one speaker for {listed(lone)}. Holding that speaker out "
                "would leave nothing to learn from, so each label needs two or more.",
                "group_column",
            )
        return speakers

    def _sample(self, place: int) -> list[str]:
        rows = self.rows[:: max(len(self.rows) // _SAMPLE, 1)]
        return [value for row in rows if (value := row.cells[place].strip()[:1000])]

    def _only(self, candidates: list[int], what: str) -> int:
        if len(candidates) == 1:
            return candidates[0]
        problem = f"Cannot tell which column holds the {what}."
        if len(self.columns) == 1:
            raise Question(f"{problem} There is only one.", "delimiter")
        choices = [self.columns[place] for place in candidates] or self.columns
        raise Question(problem, f"{what}_column", choices)
