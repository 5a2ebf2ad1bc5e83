"""Which writing system a text is in. A model that reads one well may be blind to another."""

from enum import StrEnum

import regex

from memories.text.terms import fold
from memories.text.vocabulary import FOREIGN_STOP_WORDS, STOP_WORDS


class Script(StrEnum):
    ENGLISH = "english"  # Latin letters, with no sign of another language
    LATIN = "latin"
    CJK = "cjk"
    HANGUL = "hangul"
    CYRILLIC = "cyrillic"
    OTHER = "other"
    NONE = "none"  # digits, symbols or emoji alone


_LETTERS = {
    Script.LATIN: r"\p{Latin}",
    Script.CJK: r"\p{Han}\p{Hiragana}\p{Katakana}ー",
    Script.HANGUL: r"\p{Hangul}",
    Script.CYRILLIC: r"\p{Cyrillic}",
}
_PATTERNS = {script: regex.compile(f"[{letters}]") for script, letters in _LETTERS.items()}
_PATTERNS[Script.OTHER] = regex.compile(rf"[^\P{{L}}{''.join(_LETTERS.values())}]")
_WORD = regex.compile(r"\w+")

# One of these characters says about as much as three letters of an alphabet.
_DENSITY = {Script.CJK: 3, Script.HANGUL: 3}


def script_of(text: str) -> Script:
    """The script that carries most of the text, with English told from its neighbours."""
    script = _main_script(text)
    if script is not Script.LATIN:
        return script
    words = _WORD.findall(fold(text))
    english = sum(word in STOP_WORDS and len(word) > 2 for word in words)
    foreign = sum(word in FOREIGN_STOP_WORDS for word in words)
    return Script.LATIN if foreign > english else Script.ENGLISH


def _main_script(text: str) -> Script:
    if text.isascii():
        return Script.LATIN if _PATTERNS[Script.LATIN].search(text) else Script.NONE
    amounts = {
        script: len(pattern.findall(text)) * _DENSITY.get(script, 1)
        for script, pattern in _PATTERNS.items()
    }
    main = max(amounts, key=amounts.__getitem__)
    return main if amounts[main] else Script.NONE
