import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from whichone import InputError
from whichone.language.spelling import key_of, words_of
from whichone.recognition.memory import Example, Lesson, Memory, Word
from whichone.recognition.memory.words import checked_text

DIFFERENT = [
    ("sample A+", "sample A-", "sample A", "sample A++", "sample A--", "sample A*", "A+", "A-"),
    ("C book", "C# book", "C++ book"),
    ("-20 box", "+20 box", "20 box", "20% box", "$20 box", "€20 box", "20° box"),
    ("1.2 drill", "1/2 drill", "12 drill"),
    ("cup 🍎", "cup 🍐"),
    ("कील", "केला", "काल", "कल"),
    ("பல்", "பால்"),
    ("ข้าว", "ขาว", "ข่าว"),
    ("かき", "かぎ", "がき"),
    ("мой", "мои"),
    ("سأل", "سال"),
    ("컵", "캡"),
]
SAME = [
    ("sample A+", "SAMPLE a +", "the sample A\uff0b.", "sample-A+"),
    ("sample A-", "Sample A\u2212", "sample A -", "sample a-!"),
    ("my travel mug", "My Travel-Mug", "my travel - mug", "my_travel\u00a0mug", "my tra\u00advel mug\u200f"),
    ("Zoë's", "ZOE\u2019S", "zoes"),
    ("Straße", "STRASSE"),
    ("κούπα", "ΚΟΥΠΑ"),
    ("чайник", "ЧАЙНИК"),
    ("カギ", "ｶｷﾞ"),
    ("cup \u2764", "cup \u2764\ufe0f"),
]


def lesson(text):
    return Lesson(Word(text), [Example(text.encode(), b"abc")])


@pytest.mark.parametrize("names", DIFFERENT)
def test_names_that_differ_keep_their_own_views(names):
    memory = Memory()
    memory.add(map(lesson, names))
    assert [memory.examples(name) for name in names] == [lesson(name).examples for name in names]


@pytest.mark.parametrize("spellings", SAME)
def test_spellings_of_one_name_share_a_key(spellings):
    assert len(set(map(key_of, spellings))) == 1


@given(st.lists(st.sampled_from([name for names in DIFFERENT + SAME for name in names]), min_size=1).map(" ".join))
def test_no_unicode_form_changes_a_key(text):
    assert {key_of(unicodedata.normalize(form, text)) for form in ("NFC", "NFD", "NFKC", "NFKD")} == {key_of(text)}


@pytest.mark.parametrize("text", ["मेरी नीली चाय की प्याली", "a+ b+ c+ d+ e+ f+ g+ h+", "என் சிறிய நீல தேநீர் கோப்பை"])
def test_marks_and_signs_do_not_count_as_words(text):
    assert checked_text(text) == text


def test_names_with_other_accents_are_not_merged():
    memory = Memory()
    memory.add([lesson("bàn"), lesson("BAN"), lesson("BÀN")])
    with pytest.raises(InputError, match="only in accents"):
        memory.add([lesson("bán")])
    assert memory.words() == (Word("bàn", views=3),)


def test_plain_words_have_no_signs():
    assert (words_of("#2"), words_of("The red one 🙂")) == ("2", "red one")
