import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from earlyguess_core.fragmenter.cleaning import PROFILES, Cleaner, cleaner
from earlyguess_core.fragmenter.fragments import cleaned_again, fragment, prefixes
from earlyguess_core.storage.parts import Parts

ANY_TEXT = st.text(
    st.characters() | st.sampled_from(" \t\u00a0.@/aZ\u0301\u0323\u20e3"), max_size=40
)
MARKED_UP = st.lists(
    st.sampled_from(
        ["<a", "<!--", "-->", ">", '"', "x=", "1:30", "pm", "ja", "#", "&lt;", " ", " "]
    ),
    max_size=12,
).map("".join)
LETTERS = st.text("aäÄßẞİıſéệǅΣςσЖёक़ड़ि़्أإآؤئىةﻻﬁＡ\u0301\u0323 ", max_size=20)


def cleaned(text, profile="typed", punctuation=""):
    return next(fragment([text], cleaner(profile, punctuation)).words())


@given(st.lists(ANY_TEXT, max_size=5), st.sampled_from(PROFILES))
def test_rows_are_the_words_of_split(texts, profile):
    fragments = fragment(texts, cleaner(profile))
    assert list(fragments.offsets[1:] - fragments.offsets[:-1]) == [len(t.split()) for t in texts]


@given(st.lists(st.tuples(ANY_TEXT | MARKED_UP, st.integers(0, 6)), max_size=4))
def test_cleaning_openings_again_is_cleaning_them_anew(cases):
    texts, openings = [text for text, _ in cases], [text.split()[:size] for text, size in cases]
    first, other = fragment(texts, cleaner("typed"), keep_forms=True), cleaner("typed", ".!'")
    again = cleaned_again(first, np.array(list(map(len, openings)), np.int64), other)
    anew = fragment([" ".join(words) for words in openings], other)
    assert list(again.words()) == list(anew.words())
    assert list(again.evidence) == list(anew.evidence)


@given(ANY_TEXT)
def test_raw_keeps_every_word(text):
    assert cleaned(text, "raw") == text.split()


@given(ANY_TEXT | MARKED_UP, MARKED_UP)
def test_cleaning_word_by_word_is_cleaning_in_a_batch(text, neighbour):
    context, words = None, []
    for part in text.split():
        fragments = fragment([part], cleaner("typed"), context)
        context, words = fragments.context, words + next(fragments.words())
    assert list(fragment([neighbour, text, neighbour], cleaner("typed")).words())[1] == words


@pytest.mark.parametrize(
    "typed",
    [
        '<p class="a b" id=x>mir hei <b>gw</b>artet</p>',
        "<a href='http://example.org/?a=1&b=2' title='x > y'>mir</a> hei <br /> gwartet",
        "&lt;i&gt;mir&lt;/i&gt; h&#101;i gw&amp;#x61;rtet &amp; &nbsp;",
        "<!-- a note --> mir hei gwartet",
        "> **mir** _hei_ [gwartet](https://example.org) :smile:",
        "[b]mir[/b] hei [url=http://example.org]gwartet[/url]\\n",
        "#news ＃嬉しい mir (#x_y) hei gwartet#tag",
        "RT @anna: rt: mir hei gwartet",
        "[12/03/24, 12:30:45 PM] mir 9pm hei 12h30 gwartet 8:15 Uhr 2024-01-02T10:00Z",
        "1. mir 3,5 hei ٣٤ 50% gwartet 2nd -",
        "mir mir, hei MIR hei gwartet gwartet mir hei gwartet!",
    ],
)
def test_only_language_is_evidence(typed):
    assert cleaned(typed) == ["mir", "hei", "gwartet"]


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("sooooo schööööön!!!", "soo schöön!"),
        ("كتيييير حلوووو", "كتير حلو"),
        ("کیفک ھلأ", "كيفك هلأ"),
        ("बहुुुत अच्छाााा", "बहुत अच्छा"),
        ("şi ÐAK", "și đak"),
        ("&#1575;&#1610;&#1607; gr&uuml;ezi", "ايه grüezi"),
    ],
)
def test_forms_of_the_same_letters(typed, plain):
    assert cleaned(typed, punctuation="!") == cleaned(plain, punctuation="!")


def test_language_that_only_looks_like_markup_is_kept():
    assert cleaned("a <b und so 3ala c# <3 x&y") == ["a", "und", "so", "0ala", "c", "xy"]
    assert cleaned("travelled traveled") == ["travelled", "traveled"]
    assert cleaned("mir<br>hei&nbsp;gwartet") == ["mir hei gwartet"]


def test_a_word_that_only_recurs_is_evidence():
    assert cleaned("so the cat saw the dog") == ["so", "the", "cat", "saw", "the", "dog"]
    assert cleaned("so " + "ja nei " * 90) == ["so", "ja", "nei"]


def test_ignored_words_are_no_evidence_in_any_form():
    ignoring = cleaner("typed", ",!").ignoring(["Zürich", "Texas"])
    assert next(fragment(["in ZÜRICH, in texas! zürcher"], ignoring).words()) == [
        "in",
        "zu\u0308rcher",
    ]


def test_a_guesser_of_format_1_keeps_its_cleaning():
    old = Cleaner.unpack(Parts({"profile": "typed", "punctuation": "#"}))
    words = next(fragment(["ja ja #x 12 sooo @anna"], old).words())
    assert words == ["ja", "ja", "#x", "00", "sooo"]


@given(
    LETTERS,
    st.sampled_from(["NFC", "NFD", "NFKC", "NFKD"]),
    st.sampled_from([str.upper, str.lower, str]),
)
def test_form_and_case_do_not_matter(text, form, case):
    assert cleaned(unicodedata.normalize(form, case(text))) == cleaned(text)


@pytest.mark.parametrize(
    "word",
    [
        *("https://example.org/a?b=1", "(WWW.example.org)", "example.com", "bit.ly/x1", "@anna"),
        *(
            "\u200f@anna:",
            "anna@example.org",
            "😀",
            "👍🏽",
            "👨‍👩‍👧",
            "🇨🇭",
            "1️⃣",
            "❤️",
            "\u200b",
            "!!!",
            "<unk>",
        ),
    ],
)
@pytest.mark.parametrize("profile", ["typed", "buckwalter"])
def test_no_evidence(word, profile):
    assert cleaned(word, profile) == []


def test_punctuation_counts_only_if_it_was_seen():
    assert cleaned("Hoi, z.B. du!", punctuation=",") == ["hoi,", "zb", "du"]
    assert cleaned("geht’s", punctuation="'") == cleaned("geht's", punctuation="'") == ["geht's"]


def test_buckwalter_and_arabic_script_meet():
    assert cleaned(">nA m$ EArf $y'", "buckwalter") == cleaned("أَنَا مــش 'عارف' شيء*", "buckwalter")
    assert cleaned("hl", "buckwalter") != cleaned("Hl", "buckwalter")


def test_gdi_test_set_has_the_papers_fragments(corpus):
    texts = corpus("gdi", "test").texts
    assert len(fragment(texts, cleaner("typed")).word_ids) == 42_797
    assert sum(len(prefixes(text)) for text in texts) == 42_797
