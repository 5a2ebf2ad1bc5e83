"""Reading "I tutor maths students" again with a verb that the parser cannot mistake."""

import re

from memories.extraction.parser.dictionary import Dictionary
from memories.extraction.parser.lexicon import foods, word_set
from memories.extraction.parser.tree import Word
from memories.extraction.parser.verb_repairs import true_root

_UNDERSTUDY = "enjoy"
_OPENING = re.compile(
    r"(?i)((?:I|we) (?:(?:\w+ly|always|never|often|also|still|did not|do not) )*)([a-z]+)( .+)"
)
_NOT_MAIN_VERBS = word_set("be can do just may must still will")


def recast(text: str, root: Word, dictionary: Dictionary) -> str | None:
    """The text with the understudy in its verb's place, if the parser has missed that verb."""
    parts = _OPENING.fullmatch(text)
    if parts is None or parts[2] in _NOT_MAIN_VERBS or not dictionary.is_verb(parts[2]):
        return None
    if parts[2] == "have" and (root.is_verb or root.lower not in foods.FOODS):
        return None
    is_found = parts[2] != "have" and any(
        word.text == parts[2]
        and word.role != "parataxis"
        and word.is_verb
        and word.subject
        and word.is_finite
        for word in root.words()
    )
    return None if is_found else f"{parts[1]}{_UNDERSTUDY}{parts[3]}"


def restored(text: str, root: Word, dictionary: Dictionary) -> Word | None:
    """The recast text's tree, with the verb of `text` back in it."""
    parts = _OPENING.fullmatch(text)
    root = true_root(root.copy(), dictionary)
    if parts is None or root.text != _UNDERSTUDY:
        return None
    root.text = root.lemma = parts[2]
    return root
