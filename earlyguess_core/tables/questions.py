"""What the reader asks when a file can be read in more than one way."""

from collections.abc import Sequence

from ..errors import EarlyGuessError

# How the command answers each question. A page words the same with its own controls.
_FLAGS = {
    "encoding": "Or name its encoding, as in --encoding {first}",
    "delimiter": "If the columns are not split rightly, use --delimiter",
    "sheet": "Name one with --sheet: {all}",
    "header_row": "Give the header's line with --header-row {first}, or use --no-header",
    "text_column": "Name it with --text-column: {all}",
    "label_column": "Name it with --label-column: {all}",
    "group_column": "Name another column with --group-column, or use --no-groups",
    "skip_bad_labels": "Mend such rows, or leave them out with --skip-bad-labels",
}
_CHOICES_SHOWN = 20


class Question(EarlyGuessError):
    """``problem`` names no flag. ``option`` is what settles it, and ``choices`` are likely answers.

    >>> print(Question("The workbook has 2 sheets with data.", "sheet", ["May", "June"]))
    The workbook has 2 sheets with data. Name one with --sheet: 'May', 'June'.
    """

    def __init__(self, problem: str, option: str, choices: Sequence[str] = ()) -> None:
        super().__init__(problem, option, choices)
        self.problem, self.option, self.choices = problem, option, list(choices)

    def __str__(self) -> str:
        first = self.choices[0] if self.choices else "NAME" if self.option == "encoding" else "N"
        return (
            f"{self.problem} {_FLAGS[self.option].format(first=first, all=listed(self.choices))}."
        )


def listed(names: Sequence[str]) -> str:
    shown = ", ".join(repr(name[:40]) for name in names[:_CHOICES_SHOWN])
    more = len(names) - _CHOICES_SHOWN
    return f"{shown} and {more:,} more" if more > 0 else shown


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"
