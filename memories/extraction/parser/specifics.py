"""Whether a phrase names something, or only stands in for it."""

from memories.extraction.parser.lexicon import chatter, foods, nouns, topics, word_set
from memories.extraction.parser.tree import Word

_AMOUNTS = word_set("bit bunch kind lot sort ton")


def is_specific(*heads: Word) -> bool:
    return any(
        word.is_name
        or (word.tag == "CD" and word.lower != "one")
        or word.lemma in topics.TOPICS
        or word.lemma in nouns.TYPES
        or word.lemma in foods.FOODS
        or word.lemma in topics.BUSINESS
        for head in heads
        for word in head.words()
    )


def is_vague(noun: Word) -> bool:
    if noun.lemma not in chatter.VAGUE or noun.is_name or noun.child("compound", "nummod"):
        return False
    if noun.lemma == "experience" and noun.object_of("in", "with"):
        return False
    content = noun.object_of("of")
    return content is None or noun.lemma not in _AMOUNTS or is_vague(content)
