"""Real sentences in many languages, to train on, and news sentences to measure with."""

from ..storage.files import PathLike
from . import corpora

# FLORES's codes that have a two-letter form, which is what Leipzig uses.
_SHORT_CODES = {
    "arb": "ar",
    "deu": "de",
    "eng": "en",
    "glg": "gl",
    "lim": "li",
    "ltz": "lb",
    "mar": "mr",
    "npi": "ne",
    "pbt": "ps",
    "san": "sa",
    "snd": "sd",
    "spa": "es",
    "srp": "sr",
}
_PROBE_LINES = 600  # the downloaded files go on, but every figure is of these


def other_languages(folder: PathLike | None = None) -> dict[str, list[str]]:
    """Leipzig's and FLORES's sentences by ISO 639 code: two letters where there are such."""
    found: dict[str, list[str]] = {}
    for row in corpora.rows("others", "train", folder):
        code = row.label.partition("_")[0]
        found.setdefault(_SHORT_CODES.get(code, code), []).append(row.text)
    return found


def probes(folder: PathLike | None = None) -> dict[str, list[str]]:
    """The same news sentences in each variety, such as ``gsw-BE``. Never train on them."""
    found: dict[str, list[str]] = {}
    for row in corpora.rows("probes", "test", folder):
        found.setdefault(row.label, []).append(row.text)
    return {variety: texts[:_PROBE_LINES] for variety, texts in found.items()}
