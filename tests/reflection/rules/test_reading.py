"""The rules take any text, and their lexicon and keys are sound."""

import random
from collections import Counter, defaultdict

import pytest

from benchmarks import conflicts
from memories.extraction.parser.lexicon import word_set
from reflection.rules import Bearing, judge, keys, lookup
from reflection.rules.lexicon import synonyms
from reflection.rules.lexicon.stems import stem
from tests.reflection.rules.pairs import NOW, claim

TEXTS = [text for pair in conflicts.load(conflicts.TUNING) for text in (pair.earlier, pair.later)]
ODD_WORDS = sorted(
    word_set("""
        , . ? : = 's & / # $ % 0 00 99/99/99 2025-99-99 0000-00-00 1e999 v1. q4 every zero times
        not and to from without no_longer 住在 İ ſep ² ٣ 🙂 \0
    """)
)


def scrambled(chance):
    words = chance.choice(TEXTS).split() + chance.sample(ODD_WORDS, chance.randint(0, 3))
    if chance.random() < 0.5:
        chance.shuffle(words)
    return " ".join(words[chance.randint(0, 2) :])


def test_any_text_can_be_judged():
    chance = random.Random(4)
    for _ in range(600):
        first, second = claim(scrambled(chance)), claim(scrambled(chance), NOW, "Ana (she)")
        found = judge(first, second)
        assert bool(found.reason) == (found.bearing in {Bearing.CONFLICT, Bearing.CHANGE})
        assert all(len(key) <= lookup.LONGEST_KEY for key in keys(first))


@pytest.mark.parametrize(
    "text", ["", " ", "...", "1" * 50_000, "likes tea and " * 5000, "a " * 9000], ids=len
)
def test_empty_and_huge_texts_contradict_nothing(text):
    assert len(keys(claim(text))) <= lookup.MOST_KEYS
    assert judge(claim(text), claim("Lives in Oslo", NOW)).reason == ""


def test_no_statement_contradicts_itself():
    assert [text for text in TEXTS if judge(claim(text), claim(text)).reason] == []


def test_keys_are_selective():
    uses = Counter(key for text in set(TEXTS) for key in keys(claim(text)))
    assert uses.total() / len(set(TEXTS)) < 4
    assert keys(claim("Likes tea")).isdisjoint(keys(claim("Likes chess")))
    assert keys(claim("Ticket 88 is open")).isdisjoint(keys(claim("Ticket 91 is open")))


def test_no_word_is_a_synonym_of_two_terms():
    claimed = defaultdict(set)
    for line in synonyms.SAME.strip().splitlines():
        for entry in line.split():
            claimed[" ".join(map(stem, entry.split("_")))].add(line.split()[0])
    assert {word: heads for word, heads in claimed.items() if len(heads) > 1} == {}


@pytest.mark.parametrize(
    "forms", ["leave leaves left leaving", "approve approved approval", "colour colors"]
)
def test_forms_of_a_word_have_one_stem(forms):
    assert len(set(map(stem, forms.split()))) == 1


@pytest.mark.parametrize("words", ["win wine", "account accountant", "product production"])
def test_other_words_keep_apart(words):
    assert len(set(map(stem, words.split()))) == 2
