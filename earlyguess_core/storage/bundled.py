"""Where the bundled files are: in a checkout, an editable install or a wheel."""

import os
from pathlib import Path

GUESSERS_VARIABLE = "EARLYGUESS_GUESSERS"  # paths of more guessers for the app to show
LOCAL_VARIABLE = "EARLYGUESS_LOCAL"  # 1 when the app has a machine to itself, and larger limits
_PACKAGE = Path(__file__).resolve().parents[1]


def is_local() -> bool:
    return os.environ.get(LOCAL_VARIABLE, "").lower() in ("1", "true", "yes", "on")


def bundled(*parts: str) -> Path:
    """A path below the folder that holds ``app.py``, ``pages``, ``models`` and ``.streamlit``."""
    in_wheel = _PACKAGE / "_bundled"
    return (in_wheel if in_wheel.is_dir() else _PACKAGE.parent).joinpath(*parts)


def shipped_guessers() -> list[str]:
    return sorted(card.parent.name for card in bundled("models").glob("*/card.json"))
