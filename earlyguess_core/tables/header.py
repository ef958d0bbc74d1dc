"""Which of a table's first rows is its header."""

from collections import Counter
from collections.abc import Sequence
from statistics import median, mode

from .names import folded, known_names
from .questions import Question
from .rows import Row

TOP_ROWS = 20
_SAMPLE = 2000
_NAME_WORDS = 3  # a cell with more reads as a sentence
_RARE = 0.1  # where fewer values than this occur only once, a new one stands out


def find_header(rows: list[Row], wanted: Sequence[str], *, certain: bool) -> Row | None:
    """Among rows that are not blank: the one with known or ``wanted`` names, or else the one that
    is unlike the rows below it. ``certain`` says that there is a header."""
    rows = rows[:_SAMPLE]
    usual = mode(map(_filled, rows))
    # Rows that share a value with later ones are data, and so is all that follows them.
    end = next((i for i in range(len(rows[:TOP_ROWS])) if _recurring(rows, i)), TOP_ROWS - 1)
    # The column that pandas writes first has no name.
    wide = [
        place
        for place, row in enumerate(rows[: end + 1])
        if _filled(row) + (not row.cells[0].strip()) >= min(usual, 2)
    ]
    names = {place: count for place in wide if (count := _names(rows, place, wanted))}
    for place in sorted(names, key=lambda place: (-names[place], -_filled(rows[place]))):
        # One name under rows that are as wide may be just a short text.
        is_widest = all(_filled(row) < _filled(rows[place]) for row in rows[:place])
        verdict = is_widest or names[place] > 1 or _is_header(rows, place)
        if verdict or (wanted and verdict is None):
            return rows[place]
        if verdict is None:
            raise _doubt([rows[place], rows[0]])

    full = next((place for place in wide if _filled(rows[place]) >= usual), end)
    verdicts = {place: _is_header(rows, place) for place in wide if place <= full + 1}
    headers = [place for place, verdict in verdicts.items() if verdict]
    widest = [p for p in headers if _filled(rows[p]) == max(_filled(rows[h]) for h in headers)]
    if len(widest) == 1 and widest[0] <= full:
        return rows[widest[0]]
    if certain and not headers:
        return rows[full]
    doubtful = [place for place, verdict in verdicts.items() if verdict is None and place <= full]
    if headers or doubtful:
        raise _doubt([rows[place] for place in sorted(headers + doubtful)])
    if len(rows[0].cells) == 1 < usual:
        raise Question(
            f"Cannot tell whether line {rows[0].line:,} ({_quoted(rows[0])}) is a title or a row.",
            "header_row",
        )
    return None


def _doubt(rows: list[Row]) -> Question:
    problem = f"Cannot tell whether line {rows[0].line:,} ({_quoted(rows[0])}) is the header."
    return Question(problem, "header_row", [str(row.line) for row in rows])


def _quoted(row: Row) -> str:
    return repr(", ".join(row.cells)[:60])


def _filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row.cells)


def _below(rows: list[Row], place: int, column: int) -> list[str]:
    """Without copies of the row itself: files that were joined repeat their header."""
    others = (row.cells for row in rows[place + 1 :] if row.cells != rows[place].cells)
    return [value for cells in others if column < len(cells) and (value := cells[column].strip())]


def _recurring(rows: list[Row], place: int) -> set[int]:
    cells = enumerate(rows[place].cells)
    return {column for column, cell in cells if cell.strip() in _below(rows, place, column)}


def _names(rows: list[Row], place: int, wanted: Sequence[str]) -> int:
    cells = rows[place].cells
    asked = {folded(name) for name in wanted if not name.isdecimal()}
    columns = {column for column, cell in enumerate(cells) if folded(cell) in asked}
    return len(columns.union(known_names(cells)) - _recurring(rows, place))


def _is_code(value: str) -> bool:
    """A number, a date or an identifier."""
    return len(value.split()) <= 2 and any(map(str.isdigit, value))


def _is_header(rows: list[Row], place: int) -> bool | None:
    """None if it could be either."""
    cells = rows[place].cells
    copies = sum(row.cells == cells for row in rows[place + 1 :])
    if _recurring(rows, place) or copies > max(_RARE * len(rows), 1):
        return False
    are_names = all(len(cell.split()) <= _NAME_WORDS for cell in cells)
    columns = [
        (cell, values)
        for column, cell in enumerate(cells)
        if (cell.strip() or (column == 0 and are_names)) and (values := _below(rows, place, column))
    ]
    if over_codes := [cell for cell, values in columns if all(map(_is_code, values))]:
        return not all(map(_is_code, over_codes))
    is_new = any(cell.strip() and _repeats(values) for cell, values in columns)
    if is_new and are_names:
        return True
    over_sentences = any(
        median(len(value.split()) for value in values) > _NAME_WORDS for _, values in columns
    )
    return None if is_new or (are_names and over_sentences) else False


def _repeats(values: list[str]) -> bool:
    return sum(count == 1 for count in Counter(values).values()) <= _RARE * len(values)
