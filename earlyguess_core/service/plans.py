"""A guesser with a set of options, which every stream that asks for the same shares."""

from collections import deque
from typing import Any
from weakref import WeakValueDictionary

import msgspec

from ..errors import EarlyGuessError
from ..guesser.family_shortcut import FamilyShortcut
from ..guesser.follower import Follower, Speaker
from ..guesser.guesser import Guesser
from ..guesser.stream import Guess, Stream
from .messages import Refusal
from .models import Models
from .settings import OPTION_SETS

_KEPT_UNUSED = 64
_FOR_A_STREAM = ("rule", "min_words", "max_words", "expected_words")
# These are quicker to make and to write than dicts.
_GUESS, _SPEAKER = (msgspec.defstruct("Answer", ["id", *kind._fields]) for kind in (Guess, Speaker))
_encode = msgspec.json.Encoder().encode


class Plan:
    """Making one checks its options."""

    def __init__(self, guesser: Guesser, options: dict[str, Any]) -> None:
        self.options = options
        self.can_be_quick = guesser.shortcut is not None
        if isinstance(guesser.shortcut, FamilyShortcut):
            guesser.shortcut.open_members()
        self.is_quick = False  # known to answer in microseconds, as it does once compiled
        self._coverage = options.get("coverage")
        self._labels = guesser.labels if options.get("probabilities") else ()
        self.blank: Stream | Follower
        self._answer: Any = _SPEAKER if options.get("follow") else _GUESS
        if options.get("follow"):
            for name in (*_FOR_A_STREAM, "coverage", "probabilities"):
                if options.get(name, False) is not False:
                    raise EarlyGuessError(f"{name} has no effect with follow.")
            self.blank = guesser.follow()
        else:
            self.blank = guesser.stream(**{n: options[n] for n in _FOR_A_STREAM if n in options})
            if self._coverage is not None:
                self.blank.candidates(self._coverage)

    def push(self, name: msgspec.Raw, stream: Any, words: str) -> str:
        """As JSON: the id, and the fields that ``guess`` or a follower would give."""
        answer = self._answer(name, *stream.push(words))
        if self._coverage is not None or self._labels:
            answer = msgspec.structs.asdict(answer) | self._more(stream)
        return _encode(answer).decode()

    def _more(self, stream: Stream) -> dict[str, Any]:
        more = {} if self._coverage is None else {"candidates": stream.candidates(self._coverage)}
        found = stream.probabilities if self._labels else {}
        return more | {f"p_{label}": found.get(label) for label in self._labels}


class Plans:
    def __init__(self, models: Models) -> None:
        self._models = models
        self._in_use: WeakValueDictionary[str, Plan] = WeakValueDictionary()
        self._latest: deque[Plan] = deque(maxlen=_KEPT_UNUSED)

    def known(self, model: str, options: dict[str, Any]) -> Plan | None:
        return self._in_use.get(repr((model, options)))

    def make(self, model: str, options: dict[str, Any]) -> Plan:
        """It may open a guesser, so call it in a thread."""
        if len(self._in_use) >= OPTION_SETS:
            raise Refusal(503, f"The limit of {OPTION_SETS:,} different sets of options is in use.")
        plan = Plan(self._models.guesser(model, options.get("expecting")), options)
        self._in_use[repr((model, options))] = plan
        self._latest.append(plan)
        return plan
