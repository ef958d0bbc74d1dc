"""The shipped guessers on what people type. All sentences are model-written and model-labelled."""

import numpy as np
import pytest

import earlyguess_core as eg
from benchmarks import typed
from earlyguess_core.calibrator.languages import everyday_texts
from earlyguess_core.guesser import loading

# A little under what docs/models.md reports, so that a rebuild that does worse is noticed.
LEAST = {
    "swiss": {
        "test threads": 0.565,
        "their first 10 words": 0.425,
        "BE probes": 0.92,
        "ZH probes": 0.63,
    },
    "arabic": {"QADI's test half, macro recall": 0.76, "standard probes, 6 words": 0.8},
    "spanish": {"25 words of unseen films": 0.695},
    "en": {"DSL-ML": 0.76},
    "ili": {"Marathi probes refused": 0.95},
    "dsl": {"Cyrillic Serbian probes": 0.9},
}


@pytest.mark.parametrize("name", LEAST)
def test_figures_hold(shipped, corpus, name):
    figures = dict(typed.FIGURES[name](shipped(name)))
    assert not {
        about: figures[about] for about, floor in LEAST[name].items() if figures[about] < floor
    }


@pytest.mark.parametrize(
    ("name", "text", "label"),
    [
        ("en", "My favourite flat in Texas has a lovely colour, said Trump", "EN-GB"),
        ("en", "My favorite apartment in London has a lovely color, said Boris", "EN-US"),
        ("arabic", "واش كاين شي حد هنا بغيت نمشي للدار دابا", "MAG"),
        ("dsl", "Јуче смо цео дан чекали воз и нисмо стигли кући на време", "sr"),
        ("en", "I reckon he got sacked", "EN-GB"),
        ("en", "my roommate is waiting for her paycheck", "EN-US"),
        ("arabic", "الفاشلون لا يتعلمون من أخطائهم", "MSA"),
        ("spanish", "vamos por unas chelas", "MX"),
        ("spanish", "es un chabón re copado", "AR"),
        ("dsl", "põe o sumo no frigorífico", "pt-PT"),
        ("dsl", "awak nak pergi mana sekarang", "my"),
        ("ili", "आज हवामान खूप छान आहे आणि मी बाजारात जात आहे", "und"),
        ("en", "Ich möchte Shattered Image sehen.", "und"),
        ("gdi", "I love you so much", "und"),
        ("any", "I am so happy about the colour", "en/EN-GB"),
        ("any", "Mir hei geschter viu z lang gwartet", "swiss/BE"),
        ("any", "Che, vos sabés dónde queda el kiosco?", "spanish/AR"),
        ("any", "Nous avons attendu le train toute la journée", "und"),
        ("any", "mujhe bahut bhook lagi hai", "und"),
        ("any", "kifak shu akhbarak habibi", "und"),
        ("any", "привет как дела", "und"),
        ("any", "доброе утро", "und"),
    ],
)
def test_labels(shipped, name, text, label):
    assert shipped(name).guess_one(text).label == label


@pytest.mark.parametrize("name", ["gdi", "swiss", "any"])
def test_a_dialect_needs_a_word_that_the_standard_lacks(shipped, name):
    def is_swiss(text):
        stream = shipped(name).stream(rule="full")
        label = [stream.push(word) for word in text.split()][-1].label
        assert label == shipped(name).guess([text], rule="full").label[0]
        return label != "und" and not label.startswith("en/")

    standard = ["I am so happy", "no I am fine", "ich liebe dich", "Ich bin so froh", "wo bist du"]
    assert not list(filter(is_swiss, standard))
    assert all(map(is_swiss, ["i bi so happy", "ich liebe dich so fescht", "wo bisch du"]))


def test_common_nouns_are_no_names(shipped):
    assert shipped("swiss").trace(["Stadt Welt Mann Bern"]).counts.tolist() == [1, 2, 3, 3]


@pytest.mark.parametrize(
    ("name", "words"), [("arabic", "الزمالك والسيسي للفيصلي"), ("dsl", "brasileiro hrvatski")]
)
def test_clubs_leaders_and_nationalities_are_no_evidence(shipped, name, words):
    assert not shipped(name).trace([words]).counts.any()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("dsl", "obrigado tudo bem"),
        ("dsl", "boa noite amigo"),
        ("spanish", "vale la pena"),
        ("spanish", "que venga mañana"),
        ("en", "we had dinner with some friends last night"),
    ],
)
def test_what_every_variety_writes_is_left_in_doubt(shipped, name, text):
    assert shipped(name).guess_one(text, rule="full").confidence < 0.75


def test_english_is_sure_only_of_what_differs(shipped):
    sure = shipped("en").guess_one("I love the colour of my neighbour's lorry")
    assert sure.label == "EN-GB" and sure.confidence > 0.9
    either = shipped("en").guess_one("How are you doing today my friend")
    assert either.confidence < 0.7 and not either.decided


def test_everyday_english_leans_to_neither_side(shipped):
    texts = everyday_texts("en", 2000, np.random.default_rng(0))
    found = shipped("en").guess(texts, rule="full", probabilities=True, coverage=0.9)
    assert found["p_EN-GB"].median() == pytest.approx(0.5, abs=0.015)
    assert (found["candidates"].map(len) == 2).mean() > 0.9


@pytest.mark.parametrize(
    ("name", "text", "names"),
    [
        ("gdi", "mir sind {} gsi", "Zürich Bärn Basel Lozärn"),
        ("swiss", "mir sind {} gsi", "Zürich z'Züri Bärn Lozärn Khur Winti Basler Reto"),
        ("en", "we went to see {} today", "Texas London Trump's Manchester Siobhan Tulsa"),
        ("spanish", "ayer hablamos de {} un rato", "Madrid Guadalajara Mendoza Javier México"),
        ("arabic", "كنا نتكلم {} امس", "بالقاهرة الكويت ولبنان للمغرب محمد السيسي المصري"),
    ],
)
def test_names_decide_nothing(shipped, name, text, names):
    answers = shipped(name).guess([text.format(each) for each in ["", *names.split()]], rule="full")
    assert answers.label.nunique() == answers.confidence.round(4).nunique() == 1


def test_a_place_alone_is_not_decided(shipped):
    assert not shipped("gdi").guess_one("Zürich").decided


@pytest.mark.parametrize(
    ("name", "text", "plain"),
    [
        ("gdi", "ja ja ja ja ja", "ja ja"),
        ("en", "the " * 30, "the the"),
        ("en", "#news #love The council apologised", "The council apologised"),
        ("en", "[12:30] The council apologised", "The council apologised"),
        ("gdi", '<p class="post">mir hei gwartet</p>', "mir hei gwartet"),
        ("aoc", "&#1575;&#1610;&#1607; &#1583;&#1607;", "ايه ده"),
        ("aoc", "کیفک شو عم تعمل الیوم", "كيفك شو عم تعمل اليوم"),
        ("gdi", "das isch sooooooo schööööön", "das isch soo schöön"),
    ],
)
def test_only_evidence_counts(shipped, name, text, plain):
    assert shipped(name).guess_one(text)[:3] == shipped(name).guess_one(plain)[:3]


def test_any_finds_each_family_within_five_words(shipped, corpus):
    figures = dict(typed.any_language(shipped("any")))
    assert figures.pop("German probes named, 5 words") >= 0.8
    assert figures.pop("other languages refused, 3 words") >= 0.84
    assert figures.pop("swiss's test texts, 5 words: right family") >= 0.9
    assert min(figures.values()) >= 0.985


def test_any_knows_a_greeting(shipped):
    greetings = {"hello": "en", "hola": "spanish", "grüezi": "swiss", "bom dia": "dsl"}
    greetings |= {"здравей": "dsl", "добро утро": "dsl", "hi": "en"}
    assert {text: shipped("any").language(text).name for text in greetings} == greetings


@pytest.mark.parametrize("text", ["hey bro", "im so tired", "omg no way", "hi mom", "nah im good"])
def test_english_chat_is_english(shipped, text):
    assert shipped("any").language(text).name == "en"
    assert shipped("en").guess_one(text).label != "und"


def test_any_still_knows_swiss_chat_with_english_words(shipped):
    texts = ["hey wie gahts", "sorry bi spat", "lol das stimmt nöd", "omg so herzig"]
    assert {shipped("any").language(text).name for text in texts} == {"swiss"}


@pytest.mark.parametrize(
    "text",
    [
        "servus wia gehts da",
        "i muass jetzt hoam geh",
        "ko ma do wos macha",
        "a bissle ebbes goht emmer",
        "des is mer worscht",
        "et kütt wie et kütt",
    ],
)
def test_the_dialects_of_germany_and_austria_are_not_swiss(shipped, text):
    """Read whole: "i muass" is good Grisons German too."""
    assert shipped("any").guess_one(text, rule="full").label == "und"


def test_any_still_knows_the_swiss_dialects_nearest_to_those(shipped):
    texts = ["wia gohts diar", "miar gönd hai", "i bin müad", "i weiss es ned", "i han kai ziit"]
    assert {shipped("any").language(text).name for text in texts} == {"swiss"}


def test_any_names_standard_german(shipped):
    assert (
        shipped("any").language("Wir haben gestern viel zu lange gewartet").title
        == "Standard German"
    )


def test_a_saved_copy_of_any_holds_its_members(shipped, tmp_path, monkeypatch):
    text = "Mir hei geschter viu z lang gwartet"
    shipped("any").save(tmp_path / "mine")
    monkeypatch.setattr(loading, "shipped_guessers", list)
    assert eg.load(tmp_path / "mine").guess_one(text) == shipped("any").guess_one(text)
