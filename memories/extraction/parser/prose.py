"""From a message as it was typed to plain sentences."""

import html
import re
from collections.abc import Iterable, Iterator

import regex

from memories.extraction.parser import changes
from memories.extraction.parser.lexicon import chatter, word_set

# Longer runs are logs or data, on which the parser is slow and wrong.
LONGEST_SENTENCE = 600

_FENCE = re.compile(r"\s*(```|~~~)")
_NOT_PROSE = re.compile(r"\s*[>|]|\s*#{1,6}\s|.*[{};]\s*$|\s*(\$|//|>>>) ")
_BULLET = re.compile(r"^\s*(?:[-*+•]|\d{1,3}[.)])\s+(?:\[[ xX]\]\s+)?")
_LINK = re.compile(r"\[([^\[\]]{1,200})\]\([^()\s]{1,500}\)")
_ASIDE = re.compile(r"\s\([^()]{0,200}\)|\[[^\[\]]{0,300}\]")
_MARKUP = regex.compile(r"\*+|`|(?<!\w)__?|(?<!_)__?(?!\w)|</?[a-z]{1,10}>|[\p{Cf}\p{Cs}\ufe0f]")
_EMOJI = regex.compile(
    r"[[\p{Extended_Pictographic}\p{Emoji_Modifier}\p{Regional_Indicator}]--[©®™]]+"
    r"|(?<!\S)[:;]-?[()DP](?!\w)",
    regex.VERSION1,
)
_TYPOGRAPHY = str.maketrans(
    {"’": "'", "‘": "'", "“": '"', "”": '"', "…": "...", "—": " - ", "\0": " "}
)
_QUOTATION = re.compile(r"""(?<!\w)(?:"([^"]{1,600})"|'([^']{1,600})')(?!\w)""")
_SPEECH = re.compile(r"(?i)\b(?:i|my|we|is|are)\b|[.!?] ")
_SENTENCE_END = re.compile(r"""(?<=[.!?。])\s+|(?<=[.!?]")\s+|(?<=[a-z]{2}[.!?])(?=I\b)""")
_ABBREVIATION = re.compile(
    r"(?:\b(?i:dr|mr|mrs|ms|prof|st|vs|approx|e\.g|i\.e|mt|jr)|(?<![\w.])[A-HJ-Z])\.$"
)

_SHORT_FORMS = {
    "ain't": "am not",
    "can't": "can not",
    "cannot": "can not",
    "cant": "can not",
    "won't": "will not",
    "let's": "let us",
    "i": "I",
    "im": "I am",
    "ive": "I have",
    "u": "you",
    "ur": "your",
    "gonna": "going to",
    "wanna": "want to",
    "gotta": "have to",
    "cuz": "because",
    "bc": "because",
    "tmrw": "tomorrow",
    "bday": "birthday",
    "gf": "girlfriend",
    "bf": "boyfriend",
    "hubby": "husband",
    "fam": "family",
    "pls": "please",
    "plz": "please",
    "w/": "with",
    **{f"{verb}nt": f"{verb} not" for verb in word_set("are did do does has have is was would")},
    **{f"{word}s": f"{word} is" for word in word_set("he she that there what")},
}
_SHORT_FORM = re.compile(
    rf"(?<![\w./@-])(?:{'|'.join(sorted(_SHORT_FORMS, key=len, reverse=True))})(?![\w/@-]|\.\w)",
    re.IGNORECASE,
)
_CLOCK = re.compile(r"(?i)(?<=\d) ?([ap])(?:m\b|\.m\b\.?)")
_FREE_OF = re.compile(r"(?i)\b(gluten|dairy|lactose|nut|sugar|alcohol|caffeine|meat) free\b")
_SOMEONES_HOME = re.compile(r"(\b(?:at|to) my \w+'s)(?= (?:on|in|at) )")
# A command, which would be pruned as the opener of "Update: my address has changed".
_UPDATE = re.compile(r"(?i)(?:^|(?<=please ))update(?= (?:my|our) [\w ]{1,30} to )")
_THANKS = re.compile(r"(?i), (?:thanks|thank you|please|cheers|sorry)(?=[.!]*$)")
_PRONOUN = r"\b(he|she|it|that|there|here|what|who|how|where)"
_AFTER_IS = "an?|the|in|on|at|not|from|called|named|allergic|due|going|now|still|working"
_CONTRACTIONS = [
    (re.compile(pattern, re.IGNORECASE), expansion)
    for pattern, expansion in [
        (r"n't\b", " not"),
        (r"(?<=\w)'m\b", " am"),
        (r"(?<=\w)'re\b", " are"),
        (r"(?<=\w)'ve\b", " have"),
        (r"(?<=\w)'ll\b", " will"),
        (r"(?<=\w)'d(?= been\b)", " had"),
        (r"(?<=\w)'d\b", " would"),
        (r"(?<=\w)'s(?= (?:been|got|had)\b)", " has"),
        (rf"{_PRONOUN}'s\b", r"\1 is"),
        (
            rf"(?<=\w)'s(?= (?:{_AFTER_IS})\s)",
            " is",
        ),
        (r"\b(name|birthday|deadline)'s\b", r"\1 is"),
        (r"\b(have|has) got\b", r"\1"),
    ]
]


def any_of(phrases: Iterable[str]) -> str:
    """A pattern for whole phrases."""
    return rf"(?<![\w-])(?:{'|'.join(sorted(phrases, key=len, reverse=True))})(?![\w'-])"


_FILLER = re.compile(rf"(?:, )?{any_of(chatter.FILLERS)},?", re.IGNORECASE)
_OPENER = re.compile(
    rf"(?:[\s,:!.-]|{any_of(chatter.OPENERS)}(?: that\b(?! (?:is|was)))?"
    rf"|{any_of(chatter.PAUSES)}(?: that\b(?! (?:is|was))|(?=[,:]| (?:i|my|we|our|the)\b)))*",
    re.IGNORECASE,
)


def sentences(text: str) -> Iterator[str]:
    """Without code, markup, quoted speech, asides and emoji."""
    for line in _lines(text):
        line = _ASIDE.sub("", _LINK.sub(r"\1", _BULLET.sub("", line)))
        line = _EMOJI.sub(" . ", _MARKUP.sub("", line))
        line = _QUOTATION.sub(_without_speech, " ".join(line.split()))
        pending = ""
        for part in _SENTENCE_END.split(line):
            pending = f"{pending} {part}".lstrip()
            if len(pending) > LONGEST_SENTENCE or not _ABBREVIATION.search(part[-8:]):
                yield pending
                pending = ""
        if pending:
            yield pending


def plain(sentence: str) -> str:
    """Spelt out and without fillers, so that a fact reads the same however it was put."""
    if sentence.isupper():
        sentence = sentence.lower()
    sentence = _SHORT_FORM.sub(_long_form, sentence)
    sentence = _FREE_OF.sub(r"\1-free", sentence)
    if "'" in sentence or " got" in sentence:
        sentence = _SOMEONES_HOME.sub(r"\1 place", sentence)
        for contraction, expansion in _CONTRACTIONS:
            sentence = contraction.sub(expansion, sentence)
    # The parser takes the "am" of "8am" for a verb.
    sentence = _CLOCK.sub(lambda time: f" {time[1].upper()}M", sentence)
    sentence = _THANKS.sub("", _UPDATE.sub("change", sentence))
    return " ".join(_FILLER.sub(_gap, changes.with_plain_cue(sentence)).split())


def without_vocatives(text: str, names: Iterable[str]) -> str:
    """Someone who is addressed by name would be taken for a subject or an object."""
    for name in map(re.escape, filter(None, names)):
        text = re.sub(rf", {name}(?=[,.!?]|$)|^{name}, ", "", text)
    return text


def without_opener(text: str) -> str:
    return _OPENER.sub("", text, count=1)


def _lines(text: str) -> Iterator[str]:
    fenced = False
    for line in html.unescape(text).translate(_TYPOGRAPHY).splitlines():
        if _FENCE.match(line):
            fenced ^= line.count("```") < 2
        elif not fenced and not _NOT_PROSE.match(line):
            yield line


def _without_speech(quotation: re.Match[str]) -> str:
    # A title stays. Someone's words become a pointer, of which nothing can be stated.
    words = quotation[1] or quotation[2]
    if not _SPEECH.search(words):
        return quotation[0]
    return "that." if words[-1] in ".!?" else "that"


def _long_form(short: re.Match[str]) -> str:
    written = short[0]
    return written if written.isupper() else _SHORT_FORMS.get(written.casefold(), written)


def _gap(filler: re.Match[str]) -> str:
    # One comma may be all that parts two clauses, while a pair only sets the filler off.
    return "," if filler[0].count(",") == 1 and filler[0].startswith(",") else " "
