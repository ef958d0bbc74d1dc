"""The recipe of ``any``: a router over the shipped families, and a stopping rule for the whole."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..base.arrays import sample_texts
from ..calibrator import languages
from ..calibrator.router import Language
from ..calibrator.temperature import Among, Calibrator, calibrated_logs
from ..fragmenter.cleaning import Cleaner, cleaner
from ..fragmenter.fragments import fragment
from ..guesser.guesser import Guesser
from ..guesser.memory import Memory, bare, fingerprints, record
from ..rules.stopper import Stopper
from ..rules.trace import UND, Trace
from ..scorer.families import Family, FamilyScorer
from ..training.routing import Kind, fit_router
from ..training.settling import Trained, fit_label_sets, settle_stopping
from . import corpora
from .german_dialects import made_up_dialect
from .neighbours import ARABIC, SWISS_STANDARDS
from .others import other_languages
from .romanising import arabic_in_latin, hindi_in_latin
from .small_talk import small_talk

NAME = "any"
FAMILIES = ("swiss", "arabic", "spanish", "en", "ili", "dsl")
# All Spanish goes to the Spanish guesser, which knows three countries and everyday speech.
_LEFT_TO_ANOTHER_FAMILY = ("es-AR", "es-ES")
_GERMAN = Language("de", "Standard German", is_family=False)
_OTHER = Language(UND, "another language", is_family=False)
_CORPUS_WORDS, _HELD_OUT_TEXTS, _HELD_OUT_SENTENCES = 200_000, 1000, 100
_MADE_UP_TEXTS = 12_000  # of five words, for each share of the weight
# Small talk counts twice: that read chat best, and cost nothing on held-out text.
_MAKERS = (languages.made_up_texts, languages.everyday_texts, small_talk, small_talk)
_ROMANISED_TWEETS, _ROMANISED_SHARE = 6000, 0.75
# Two classes: one for each dialect cost more of the held-out Swiss chat.
_GERMAN_DIALECTS, _DIALECT_SHARE = (("bavarian",), ("swabian", "central", "northern")), 0.5


class _Class(NamedTuple):
    language: str | Language  # a family by its name
    codes: str  # of real sentences, and of word lists where there are such
    share: float = 1
    labels: str = ""  # where a family has several classes


_CLASSES = (
    _Class("swiss", "", 3),
    _Class("arabic", ARABIC, 2),
    _Class("spanish", "es", 3),
    _Class("en", "en", 3),
    _Class("ili", "hi", 2),
    _Class("dsl", "bg mk sr", 2, "bg mk"),
    _Class("dsl", "bs hr sh", 2, "bs hr sr"),
    _Class("dsl", "cs sk", 1.5, "cz sk"),
    _Class("dsl", "pt", 2, "pt-BR pt-PT"),
    _Class("dsl", "id", 1.5, "id my"),
    _Class(_GERMAN, "de", 3),
    _Class(_OTHER, "fr"),
    _Class(_OTHER, "it"),
    _Class(_OTHER, "ca gl"),
    _Class(_OTHER, "ro la eo sq"),
    _Class(_OTHER, "nl af li lb"),
    _Class(_OTHER, "da nb nn sv is"),
    _Class(_OTHER, "sl"),
    _Class(_OTHER, "pl lt lv hu"),
    _Class(_OTHER, "ru uk be kk mn"),
    _Class(_OTHER, "fa ur ps sd ckb"),
    _Class(_OTHER, "mr ne sa mai", 0.5),
    _Class(_OTHER, "fi et tr az eu cy ga"),
    _Class(_OTHER, "tl fil sw zu xh sn lg st tn ts so yo mi vi"),
)


def train_any(members: Mapping[str, Trained], seed: int = 0) -> Guesser:
    """The members' held-out runs stand in for them while the rule is set: they have since learned
    those texts, and are too sure of them."""
    used = {name: _used(members[name].guesser.labels) for name in FAMILIES}
    held_out = {name: _held_out(members[name], used[name], seed) for name in FAMILIES}
    learned = {name: corpora.training_data(name, ili_dev_only=True)[0] for name in FAMILIES}
    clean = cleaner("typed", "'-")
    sentences, generator = other_languages(), np.random.default_rng(seed)
    kinds = [_kind(each, sentences, learned, held_out, generator) for each in _CLASSES]
    kinds[-1] = kinds[-1]._replace(
        sources=[*kinds[-1].sources, 20 * languages.key_mashing(generator)]
    )
    kinds[-1:-1] = _romanised(sentences["hi"], learned["arabic"], generator)
    kinds[-1:-1] = [_german_dialects(names, generator) for names in _GERMAN_DIALECTS]
    kinds = _with_german_chat(kinds, clean)
    router = fit_router(kinds, clean, seed, SWISS_STANDARDS.split())
    guessers = {name: members[name].guesser for name in FAMILIES}
    scorer = FamilyScorer(
        router,
        tuple(
            Family(name, own.labels, used[name], own.as_member) for name, own in guessers.items()
        ),
        saves_only_names=True,
    )
    labels = scorer.labels
    guesser = Guesser(
        labels, clean, scorer, router, Calibrator(), Stopper.unfitted(len(labels)), {}
    )
    trace = Trace.join([_trace(guesser, scorer, name, held_out[name]) for name in FAMILIES])
    gold = np.array(
        [labels.index(f"{name}/{label}") for name in FAMILIES for label in held_out[name].run.gold]
    )
    trace, thresholds, card = settle_stopping(trace, gold, seed=seed)
    names = {
        f"{name}/{label}": own.card.name_of(label)
        for name, own in guessers.items()
        for label in used[name]
    }
    settings = {"scorer": "families", "members": list(FAMILIES), "seed": seed}
    texts = [text for split in learned.values() for text in split.texts]
    return replace(
        guesser,
        stopper=trace.stopper,
        thresholds=thresholds,
        card=replace(card, name=NAME, title="Any language", label_names=names, settings=settings),
        label_sets=fit_label_sets(trace, gold, thresholds),
        memory=Memory(record(fingerprints(bare(texts)))),
    )


def _used(labels: Sequence[str]) -> tuple[str, ...]:
    return tuple(label for label in labels if label not in _LEFT_TO_ANOTHER_FAMILY)


def _held_out(member: Trained, used: Sequence[str], seed: int) -> Trained:
    """With a seeded sample of its held-out run, so that each family weighs the same."""
    run = member.run
    texts = np.random.default_rng(seed).permutation(np.flatnonzero(np.isin(run.gold, used)))
    texts = texts[:_HELD_OUT_TEXTS]
    return member._replace(run=run.take(texts), texts=[member.texts[text] for text in texts])


def _kind(
    about: _Class,
    sentences: Mapping[str, list[str]],
    learned: Mapping[str, corpora.Split],
    held_out: Mapping[str, Trained],
    generator: np.random.Generator,
) -> Kind:
    real = [sentences[code] for code in about.codes.split() if code in sentences]
    aside = [text for texts in real for text in texts[:: len(texts) // _HELD_OUT_SENTENCES]]
    listed = [code for code in about.codes.split() if code in languages.listed()]
    count = int(_MADE_UP_TEXTS * about.share / max(len(listed), 1))
    sources = [
        [text for texts in real for text in _without(texts, aside)],
        [text for make in _MAKERS for code in listed for text in make(code, count, generator)],
    ]
    language = about.language
    if isinstance(language, str):
        member = held_out[language]
        wanted = about.labels.split() or member.guesser.labels
        own = [text for text, label in zip(*learned[language], strict=True) if label in wanted]
        own = _without(own, member.texts)
        sample = sample_texts(
            [len(text.split()) for text in own], int(_CORPUS_WORDS * about.share), seed=0
        )
        sources.append([own[text] for text in sample])
        aside += [
            t for t, label in zip(member.texts, member.run.gold, strict=True) if label in wanted
        ]
        language = Language(language, corpora.known(language).title, is_family=True)
    return Kind(language, [texts for texts in sources if texts], aside, about.share)


def _romanised(
    hindi: list[str], arabic: corpora.Split, generator: np.random.Generator
) -> list[Kind]:
    dialect = [text for text, label in zip(*arabic, strict=True) if label != "MSA"]
    tweets = [dialect[at] for at in generator.permutation(len(dialect))[:_ROMANISED_TWEETS]]
    made_up = languages.made_up_texts("hi", _MADE_UP_TEXTS, generator)
    held = 2 * _HELD_OUT_SENTENCES
    return [
        Kind(_OTHER, [texts[held:]], texts[:held], _ROMANISED_SHARE)
        for texts in (hindi_in_latin(hindi + made_up), arabic_in_latin(tweets))
    ]


def _german_dialects(names: Sequence[str], generator: np.random.Generator) -> Kind:
    count, held = _MADE_UP_TEXTS // len(names), 2 * _HELD_OUT_SENTENCES
    sources = [made_up_dialect(name, count, generator) for name in names]
    aside = [text for texts in sources for text in texts[:held]]
    return Kind(_OTHER, [texts[held:] for texts in sources], aside, _DIALECT_SHARE)


def _with_german_chat(kinds: list[Kind], clean: Cleaner) -> list[Kind]:
    """A tenth of the Swiss chat is in Standard German, and the only everyday German at hand."""
    swiss, *rest = kinds
    sifted = languages.sift(swiss.sources[0], _GERMAN.name, clean)
    return [
        swiss._replace(sources=[sifted.own]),
        *(
            kind._replace(sources=[*kind.sources, sifted.standard])
            if kind.language == _GERMAN
            else kind
            for kind in rest
        ),
    ]


def _without(texts: Sequence[str], unwanted: Sequence[str]) -> list[str]:
    left_out = set(unwanted)
    return [text for text in texts if text not in left_out]


def _trace(guesser: Guesser, scorer: FamilyScorer, name: str, held_out: Trained) -> Trace:
    trace, own, place = guesser.trace(held_out.texts), held_out.run.trace, FAMILIES.index(name)
    among = Among.of(own.calibrator, scorer.families[place].columns)
    logs = calibrated_logs(own.scores, own.counts, among)
    routed = scorer.router.route(fragment(held_out.texts, guesser.cleaner))[0]
    scorer.fill(trace.scores, routed, place, np.arange(len(logs)), logs)
    return trace
