"""A verdict in words. The core decides what can be said; this only says it."""

from collections.abc import Sequence
from typing import NamedTuple

from earlyguess_core.calibrator.router import Language
from earlyguess_core.guesser.verdict import Answer, Claim, Verdict
from earlyguess_core.rules.trace import UND

from .families import Varieties, family_of
from .limits import TYPED_CHARACTERS


class Words(NamedTuple):
    state: str  # "decided" alone gets a tick
    headline: str
    detail: str


EMPTY = Words(
    "empty",
    "Start typing, or play an example",
    "It guesses after every word, and says when it has read enough.",
)
TOO_LONG = Words(
    "none",
    "That is too long to read here",
    f"The limit is {TYPED_CHARACTERS:,} characters. Under Your data, you can guess a file.",
)
TOO_LITTLE = Words("unsure", "Nothing to go on yet", "A few more words should do it.")


def live(found: Verdict, about: Varieties, ended: bool) -> Words:
    """For a text that is not refused."""
    said, total = found.said, found.now.words
    if said.claim is Claim.NOTHING:
        return TOO_LITTLE if total else EMPTY
    if said is found.early:
        headline = about.with_language(said.label, _stopped(found, about))
        return Words("decided", headline, _reading_on(found, about))
    name, sure = about.names[said.label], percent(said.chances[0]).capitalize()
    if found.is_settled:
        headline = about.with_language(said.label, f"{name}, after {words(said.words)}")
        return Words("decided", headline, f"{sure} sure. {_rule_alone(found, about)}".strip())
    if said.claim is Claim.ONE:
        headline = _with_language(about, said, "leaning to", name)
        return Words("reading", headline, f"{sure} sure after {words(total)}, and still reading.")
    more = "More words may tell." if ended else "Still reading."
    detail = f"{_chances(said, about)} {_rule_alone(found, about) or more}"
    return Words("doubt" if ended else "reading", _doubt(said, about, ended), detail)


def refused(key: str, language: Language | None, found: Verdict, about: Varieties) -> Words:
    """``language`` is what ``any`` makes of the text."""
    expected, headline = family_of(key).language, "None of these, so far"
    if language and not language.is_family:
        headline = "Another language" if language.name == UND else language.title
    more = _rule_alone(found, about) or "More words may change that."
    if len(about.keys) > 1:
        is_named = language and language.name != UND
        why = "It shows no sign of a dialect." if is_named else "It is not one of those known here."
        return Words("none", headline, f"{why} {more}")
    return Words("none", headline, f"This does not look like {expected}. {more}")


def by_the_rule(found: Verdict, about: Varieties, *, is_right: bool) -> Words:
    """What the rule made of a finished text, however unsure."""
    now, state = found.now, "decided" if is_right else "wrong"
    if found.early and found.early.label >= 0:
        return Words(state, _stopped(found, about), _reading_on(found, about))
    if now.label < 0:
        return Words("none", "None of these", "The guesser gave no answer.")
    return Words(
        state,
        f"{about.names[now.label]}, after all {words(now.words)}",
        f"{percent(now.chances[0]).capitalize()} sure. The text ended before the rule fired.",
    )


def _doubt(said: Answer, about: Varieties, ended: bool) -> str:
    family, is_one_of_many = about.family(said.label), len(about.keys) > 1
    if said.claim is Claim.OPEN:
        return "Too early to tell"
    if said.claim is Claim.PERHAPS_ONE:
        return _with_language(about, said, "perhaps", about.names[said.label])
    if said.claim is Claim.PERHAPS_FAMILY:
        is_nameable = is_one_of_many and family.map
        return f"Perhaps {family.language if is_nameable else about.names[said.label]}"
    if said.claim is Claim.FEW:
        return about.with_language(said.label, _either(about.names, said.candidates))
    if len(about.kin(said.label)) == 2:
        return _with_language(about, said, "could be", "either")
    if is_one_of_many and not ended:
        return f"{family.language[0].upper()}{family.language[1:]}…"
    return _with_language(about, said, "no clear", "answer" if ended else "answer yet")


def _with_language(about: Varieties, said: Answer, opening: str, rest: str) -> str:
    """``opening`` is ours, and takes a capital where it comes first; ``rest`` may be a label."""
    text = about.with_language(said.label, f"{opening} {rest}")
    return text[0].upper() + text[1:]


def _stopped(found: Verdict, about: Varieties) -> str:
    assert found.early
    name = about.names[found.early.label]
    return f"{name}, after {found.words_read:,} of {words(found.now.words)}"


def _reading_on(found: Verdict, about: Varieties) -> str:
    early, now = found.early, found.now
    assert early
    sure = f"{percent(early.chances[0]).capitalize()} sure"
    if early.words < found.words_read:
        sure += f" at word {early.words:,}; word {found.words_read:,} was the look-ahead."
    else:
        sure += " at that point."
    if early.words == now.words:
        return f"{sure} That was the last word so far."
    if early.label == now.label:
        return f"{sure} Reading on would not have changed the answer."
    other = about.names[now.label] if now.label >= 0 else "none of these"
    return f"{sure} Reading on would have changed it to {other}."


def _rule_alone(found: Verdict, about: Varieties) -> str:
    """Where the rule fired, but its answer is not the one shown."""
    if not (early := found.early) or early.label < 0:
        return ""
    text = f"The rule stopped at word {found.words_read:,}"
    if early.words == found.now.words:
        return f"{text}, but that is too close to call."
    text += f" with {about.names[early.label]}, {percent(early.chances[0])}"
    if early.words < found.words_read:
        text += f" at word {early.words:,}"
    return f"{text}."


def _chances(said: Answer, about: Varieties) -> str:
    first = zip(said.candidates[:3], said.chances, strict=False)
    return ", ".join(f"{about.names[label]} {percent(chance)}" for label, chance in first) + "."


def _either(names: Sequence[str], labels: Sequence[int]) -> str:
    *most, last = (names[label] for label in labels)
    between = ", or " if any(" and " in name for name in (*most, last)) else " or "
    return f"{', '.join(most)}{between}{last}"


def words(count: int) -> str:
    return "1 word" if count == 1 else f"{count:,} words"


def percent(share: float) -> str:
    return "over 99%" if share > 0.99 else f"{share:.0%}"
