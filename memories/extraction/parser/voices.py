"""Which turns are a person's."""

import re
from collections.abc import Sequence

from memories.extraction.contract import UNNAMED_SPEAKER, Turn
from memories.extraction.parser.lexicon import nouns, word_set
from memories.extraction.parser.tree import Word

_MACHINE_NAME = re.compile(
    r"(?i)\b(?:ai|agent|assistant|claude|copilot|gemini|support)\b|bot\b|gpt"
)
_MACHINE_TALK = re.compile(
    r"(?i)\b(?:as|i am|i['’]m) (?:an?|your) (?:\w+ ){0,2}"
    r"(?:ai|bot|chatbot|language model|virtual assistant)\b"
)
# What an assistant does on the job, and what it has.
_ASSISTING = word_set("""
    access add answer assist attach book browse cancel change check delete draft generate help
    include list log note process provide recall record remove reserve save schedule search send set
    store summarise summarize update
""")
_MACHINERY = word_set("""
    ability access ai assistant capability cutoff data developer information instruction knowledge
    model preference purpose record
""")


class Cast:
    """Those who speak in a chat. Its format may force a second person into the assistant's role."""

    def __init__(self, turns: Sequence[Turn]) -> None:
        self._users = {turn.speaker for turn in turns if turn.role == "user"}
        replies = [turn for turn in turns if turn.role == "assistant" and turn.speaker]
        machines = {
            turn.speaker
            for turn in replies
            if _MACHINE_NAME.search(turn.speaker) or _MACHINE_TALK.search(turn.text)
        }
        self._guests = {turn.speaker for turn in replies} - machines if any(self._users) else set()
        self.names = frozenset(self._users | {turn.speaker for turn in replies})

    def is_human(self, turn: Turn) -> bool:
        return turn.role == "user" or (turn.role == "assistant" and turn.speaker in self._guests)

    def listener(self, turn: Turn) -> str | None:
        """Who "your" means, if it can mean only one person."""
        people = self._users | self._guests
        others = people - {turn.speaker} if self.is_human(turn) else people
        return (next(iter(others)) or UNNAMED_SPEAKER) if len(others) == 1 else None


def is_of_own_life(verb: Word) -> bool:
    """Whether a clause in the assistant's role is one that only a person would say."""
    subject = verb.subject
    if subject is None or not any(word.party for word in subject.words()):
        return False
    words = verb.words()
    if any(word.lemma in _MACHINERY for word in words):
        return False
    is_made = verb.child("auxpass") and verb.lemma in {"build", "create", "design", "make", "train"}
    is_personal = any(word.lemma in nouns.KIN for word in words)
    return is_personal or not (is_made or verb.lemma in _ASSISTING)
