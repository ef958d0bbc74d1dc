import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from earlyguess_core.fragmenter.cleaning import PROFILES, cleaner
from earlyguess_core.fragmenter.fragments import fragment, prefixes

ANY_TEXT = st.text(
    st.characters() | st.sampled_from(" \t\u00a0.@/aZ\u0301\u0323\u20e3"), max_size=40
)
LETTERS = st.text("aäÄßẞİıſéệǅΣςσЖёक़ड़ि़्أإآؤئىةﻻﬁＡ\u0301\u0323 ", max_size=20)


def cleaned(text, profile="typed", punctuation=""):
    return next(fragment([text], cleaner(profile, punctuation)).words())


@given(st.lists(ANY_TEXT, max_size=5), st.sampled_from(PROFILES))
def test_rows_are_the_words_of_split(texts, profile):
    fragments = fragment(texts, cleaner(profile))
    assert list(fragments.offsets[1:] - fragments.offsets[:-1]) == [len(t.split()) for t in texts]


@given(ANY_TEXT)
def test_raw_keeps_every_word(text):
    assert cleaned(text, "raw") == text.split()


@given(ANY_TEXT)
def test_cleaning_goes_word_by_word(text):
    assert cleaned(text) == [word for part in text.split() for word in cleaned(part)]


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
