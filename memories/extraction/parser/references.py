"""Who and what pronouns stand for. One that could mean two things is left unresolved."""

from collections import deque
from dataclasses import dataclass

from memories.extraction.contract import EntityType
from memories.extraction.parser import phrases, speaker, wording
from memories.extraction.parser.lexicon import chatter, foods, nouns, verbs, word_set
from memories.extraction.parser.tree import Word

_PRONOUNS = {
    **dict.fromkeys(("he", "him", "his"), "he"),
    **dict.fromkeys(("she", "her"), "she"),
    **dict.fromkeys(("it", "its"), "it"),
    **dict.fromkeys(("they", "them", "their"), "they"),
}
THIRD_PERSON = frozenset(_PRONOUNS)
TURNS_REMEMBERED = 2
_SEGMENTS_REMEMBERED = 6
_NOT_PEOPLE = word_set("DATE EVENT FAC GPE LANGUAGE LOC NORP TIME WORK_OF_ART")
_MODIFIERS = word_set("amod appos compound nmod npadvmod oprd")
_INNARDS = word_set("digestion gut nerve stomach")
_WEATHER = word_set("cloudy cold dark freezing hot late rainy sunny warm windy")
# After these, "it" is as likely to mean the whole situation, or nothing.
_IMPERSONAL = word_set("""
    bring depend get give go happen help keep look make mean rain snow take turn
""")


@dataclass(frozen=True, slots=True)
class Parties:
    speaker: str
    listener: str | None
    turn: int  # negative for those that came earlier


@dataclass(frozen=True, slots=True)
class _Mention:
    phrase: Word | None  # None if it cannot be named, though it still competes
    key: str
    pronouns: frozenset[str]
    turn: int


class Discourse:
    """What the last few clauses have mentioned."""

    def __init__(self, party_names: frozenset[str] = frozenset()) -> None:
        self._party_names = party_names
        self._recent: deque[list[_Mention]] = deque(maxlen=_SEGMENTS_REMEMBERED)

    def read(self, root: Word, parties: Parties) -> None:
        """Resolve the tree's pronouns in place, and remember what it mentions."""
        speaker.mark(root, parties.speaker)
        speaker.settle_pointers(root, has_listener=parties.listener is not None)
        mentions: list[_Mention] = []
        heads = {word: head for head, word in root.links()}
        for word in root.words():
            head = heads.get(word)
            if head is None or word.party:
                continue
            if word.lower in _PRONOUNS and word.tag.startswith("PRP"):
                mention = self._antecedent(word, head, mentions, parties.turn)
                if mention and mention.phrase:
                    _stand_in(head, word, mention.phrase.copy(), mention.turn)
                    key, pronouns = mention.key, frozenset({_PRONOUNS[word.lower]})
                    mentions.append(_Mention(mention.phrase, key, pronouns, mention.turn))
            elif (word.is_noun or word.lower in nouns.PASTIMES) and word.role not in _MODIFIERS:
                verb = head if head.is_verb else root
                if pronouns := self._pronouns_for(word, head, verb):
                    mentions.append(_mention(word, verb, pronouns, parties))
        self._recent.append(mentions)

    def _antecedent(
        self, word: Word, head: Word, here: list[_Mention], turn: int
    ) -> _Mention | None:
        pronoun = _PRONOUNS[word.lower]
        if word.lower == "it" and _is_impersonal(word, head):
            return self._liked(head, turn)
        # People stay in mind for a while. Things do only until the next clause.
        recent = list(self._recent) if pronoun in {"he", "she"} else list(self._recent)[-1:]
        before = [mention for mentions in recent for mention in mentions]
        if word.role == "poss":
            scopes = [here[:1] if pronoun == "it" else here]
        else:
            scopes = []
            before += here if word.role.startswith("nsubj") else []
        scopes += [
            [mention for mention in before if mention.turn == turn],
            [mention for mention in before if mention.turn >= turn - TURNS_REMEMBERED],
        ]
        for scope in scopes:
            if found := {m.key: m for m in scope if pronoun in m.pronouns}:
                return found.popitem()[1] if len(found) == 1 else None
        return None

    def _liked(self, verb: Word, turn: int) -> _Mention | None:
        """In "I had sushi and I love it", the one food or pastime that was just named."""
        if verb.lemma not in verbs.LIKING or verb.child("advcl", "ccomp", "advmod"):
            return None
        found = [m for mentions in list(self._recent)[-1:] for m in mentions if m.turn == turn]
        if len(found) == 1 and (found[0].key in foods.FOODS or found[0].key in nouns.PASTIMES):
            return found[0]
        return None

    def _pronouns_for(self, noun: Word, head: Word, verb: Word) -> frozenset[str]:
        if noun.lemma in _INNARDS:  # "Dairy upsets my stomach, so I avoid it"
            return frozenset()
        if phrases.is_time(noun) or noun.text in self._party_names or noun.role == "npadvmod":
            return frozenset()
        if noun.role == "attr" and verb.subject and verb.subject.lower not in chatter.POINTERS:
            return frozenset()  # another word for the subject
        if noun.is_plural:
            return frozenset({"they"})
        if noun.lemma in nouns.FEMALE_KIN or noun.lemma in nouns.MALE_KIN:
            return frozenset({"she" if noun.lemma in nouns.FEMALE_KIN else "he"})
        if noun.lemma in nouns.ANIMALS:
            return frozenset({"he", "she", "it"})
        if noun.lemma in nouns.ACQUAINTANCES or noun.lemma in nouns.OCCUPATIONS:
            return frozenset({"he", "she"})
        is_setting = head.lower in {"at", "from", "in", "on", "to"}
        if noun.is_name and not is_setting and noun.entity not in _NOT_PEOPLE:
            return frozenset({"he", "she"} if noun.entity == "PERSON" else {"he", "she", "it"})
        if noun.is_name and f"{verb.lemma} {head.lower}" in {"work at", "work for"}:
            return frozenset({"it", "they"})
        is_backdrop = is_setting and noun.entity in {"GPE", "LOC"}
        return frozenset() if is_backdrop or noun.lemma == "name" else frozenset({"it"})


def _mention(noun: Word, verb: Word, pronouns: frozenset[str], parties: Parties) -> _Mention:
    phrase = phrases.definite(noun, verb)
    if phrase:
        phrase.drop("case")
        for word in phrase.words():
            if word.lower == "your":
                word.party = parties.listener
    return _Mention(phrase, wording.name_of(phrase or noun).lower(), pronouns, parties.turn)


def _is_impersonal(word: Word, head: Word) -> bool:
    if word.role == "nsubj":
        is_extraposed = head.lemma == "be" and head.child("xcomp", "ccomp", "advcl") is not None
        is_weather = any(word.lower in _WEATHER for word in head.rights)
        return head.lemma in _IMPERSONAL or is_extraposed or is_weather
    return head.lemma in verbs.LIKING or head.lemma in {"do", "get", "make"}


def _stand_in(head: Word, pronoun: Word, phrase: Word, turn: int) -> None:
    is_person = _PRONOUNS[pronoun.lower] in {"he", "she"} and phrase.is_name
    if is_person and not isinstance(phrase.entity, EntityType):
        phrase.entity = EntityType.PERSON
    if pronoun.role == "poss":
        pronoun.referent, pronoun.source = phrase, turn
        return
    phrase.source = turn
    phrase.words()[0].glued = False
    phrase.rights += pronoun.rights
    head.replace(pronoun, phrase)
