"""Bytes to text, and to lines. A byte-order mark wins over the encoding that is named."""

import codecs
import io
from collections.abc import Iterable, Iterator

import webencodings

from ..errors import EarlyGuessError
from .questions import Question

MAX_LINE = 10_000_000
ENCODINGS = {
    "utf-8": "any script",
    "cp1252": "Western European",
    "cp1256": "Arabic",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "mac-roman": "old Mac",
    "utf-16-le": "UTF-16 with no mark",
}


def decode(blocks: Iterable[bytes], encoding: str = "utf-8") -> Iterator[str]:
    try:
        "".encode(encoding)  # refuses codecs that are not for text, too
        fallback = webencodings.Encoding(encoding, codecs.lookup(encoding))
    except LookupError:
        raise EarlyGuessError(f"Unknown encoding {encoding!r}. Try utf-8 or cp1252.") from None
    decoder, lines = webencodings.IncrementalDecoder(fallback, errors="strict"), 1
    try:
        for place, block in enumerate(blocks):
            # Or the decoder would hold a pipe's short first line back, waiting for a whole mark.
            text = decoder.decode(block, final=not place and block[-1:] == b"\n" and len(block) < 3)
            lines += text.count("\n")
            yield text
        yield decoder.decode(b"", final=True)
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):
            lines += error.object[: error.start].count(b"\n")
        scripts = ", ".join(f"{name} for {script}" for name, script in ENCODINGS.items())
        raise Question(
            f"Line {lines:,} is not valid {encoding}. It is safest to save the file as UTF-8, "
            f"since a wrong encoding garbles text unnoticed ({scripts}).",
            "encoding",
        ) from None


def check_is_text(start: str) -> None:
    """Text in a wider encoding, or a binary file, decodes to many NULs."""
    if start[:400].count("\0") > 1 + len(start[:400]) // 40:
        raise Question(
            "This is not text, or is UTF-16 or UTF-32 that does not say so. Save it as UTF-8.",
            "encoding",
            ["utf-16-le", "utf-16-be", "utf-32"],
        )


def _check_length(length: int) -> None:
    if length > MAX_LINE:
        raise EarlyGuessError(f"A line is longer than the limit of {MAX_LINE:,} characters.")


def ended_lines(texts: Iterable[str]) -> Iterator[str]:
    """Lines with their own endings, of any kind, as the csv module takes them."""
    rest = ""
    for text in texts:
        *lines, rest = io.StringIO(rest + text, newline="").readlines() or [""]
        _check_length(len(rest))
        yield from lines
    if rest:
        yield rest


def line_batches(blocks: Iterable[bytes], encoding: str = "utf-8") -> Iterator[list[str]]:
    return split_lines(decode(blocks, encoding))


def split_lines(texts: Iterable[str]) -> Iterator[list[str]]:
    """The whole lines of each block as soon as it arrives. Only a line feed ends a line."""
    rest, started = "", False
    for text in texts:
        if not started:
            check_is_text(text)
        *lines, rest = (rest + text).split("\n")
        _check_length(max(len(rest), len(lines[0]) if lines else 0))
        if lines:
            started = True
            yield lines
    if rest:
        # An old Mac file has no line feed at all.
        yield [rest] if started else rest.removesuffix("\r").split("\r")
