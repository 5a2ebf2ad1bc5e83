"""Contractions and turns of phrase, each put in the plain words that the rules know."""

import re
import unicodedata

_WHOSE = r"(?:\w+'s|my|his|her|their|our)"
_IS = r"(?:is|am|are)"
_ONESELF = r"(?:him|her|my|them)sel(?:f|ves)"
_DOERS = {
    "owner": "own", "drinker": "drink", "eater": "eat", "speaker": "speak", "player": "play",
    "hater": "hate",
}  # fmt: skip
_SPELLINGS = (
    (r"[’‘]", "'"),
    (r"(?-i:[İı])", "i"),  # they match "i" when case is ignored, but do not lower to it
    (r"\s+", " "),
    (r"\b(?:can'?t|cannot)\b", "can not"),
    (r"\bwon't\b", "will not"),
    (r"\b(do|does|did|is|are|was|were|has|have|would|should|could|must)n'?t\b", r"\1 not"),
    (r"'m\b", " am"),
    (r"'re\b", " are"),
    (r"'ve\b", " have"),
    (r"'ll\b", " will"),
    (r"'d\b", " would"),
    (r"\b(it|he|she|that|there)'s\b", r"\1 is"),
    (r"(?<=s)'(?= )", "'s"),
    (r"\b(dr|mr|mrs|ms|st|no|inc|prof)\.(?= )", r"\1"),
    (r" [-–—] |—", " , "),
    (r"\b(gluten|dairy|lactose|nut|sugar|alcohol|caffeine|meat|egg|soy) free\b", r"\1-free"),
    (r"\b(first|second|third|fourth|fifth)-(year|grade)", r"\1 \2"),
    (r"(?-i:\bUS\b)(?! dollar)", "USA"),
    (r", (?=(?:named|called) )", " "),
)
_IDIOMS = (
    (r"\bnon-(?=smok|drink|vegetarian|vegan|swim)", "not "),
    (r"\bonly child\b", "without siblings"),
    (r"\b(?:childless|child-free)\b", "without children"),
    (r"\b(coffee|tea) black\b", r"\1 without milk"),
    (r"\b(?:allowed|permitted|authori[sz]ed) to\b", "able to"),
    (r"\b(?:has|have) no (?:idea|clue)\b", "does not know"),
    (rf"\bon {_WHOSE} own\b|\bby {_ONESELF}\b", "alone"),
    (rf"\b{_IS} (not )?in a relationship\b", r"does \1have a partner"),
    (
        rf"\b{_IS} (?:more of )?(not )?an? (dog|cat|coffee|tea|beach) person than an? (\w+) person",
        r"does \1prefer \2 to \3",
    ),
    (rf"\b{_IS} (not )?an? (dog|cat|coffee|tea|beach) person\b", r"does \1like \2"),
    (r"\bwithout (?:an? )?(?:internet|network)(?: connection)?\b", "offline"),
    (rf"\b(?:created|opened) (?:{_WHOSE}|an|the) account\b", "signed up"),
    (r"^(\w[\w ]{0,30}) is where (.+?)\.?$", r"\2 in \1"),
    (r"\bcould not\b", "did not"),
    (r"\b(?:was|were) able to\b|\bmanaged to\b", "did"),
    (r"\b(?:was|were) (?:unable|not able) to\b|\bfailed to\b", "did not"),
    (rf"\b({_IS} (?:not )?)a member of\b", r"\1in"),
    (
        rf"\b{_IS} (not )?a (?:parent|mother|father|mum|mom|dad)\b(?! of| to)",
        r"does \1have children",
    ),
    (r"\bcan not get enough of\b", "loves"),
    (rf"\b{_IS} (?:really |very |super )?into\b", "likes"),
    (rf"\b{_IS} not (?:really |very )?into\b", "dislikes"),
    (rf"\b{_IS} (not )?willing to\b", r"does \1want to"),
    (rf"\b{_IS} unwilling to\b", "does not want to"),
    (rf"\b{_IS} (not )?part of\b", r"is \1included in"),
    (rf"\b{_IS} a home-?owner\b", "owns a home"),
    (
        rf"\b{_IS} (?:a|the) (?:\w+ )?(?:mother|father|mum|mom|dad|parent) "
        r"(?:of|to) (\w+)(?: kids| children)?",
        r"has \1 children",
    ),
    (rf"\b{_IS} (\w+)'s (?:responsibility|project|job|task)\b", r"is owned by \1"),
    (
        rf"\b(?:describes?|sees?|considers?|calls?) {_ONESELF}(?: as| to be)?"
        r"|\bidentif(?:y|ies) as",
        "is",
    ),
    (rf"\bcelebrates? {_WHOSE} birthday\b", "was born"),
    (rf"\b{_IS} up (?=in|on|at the end)\b", "ends "),
    (r"\b(?:must|has to|have to|needs? to|should) (?:be|have|contain) at least\b", "minimum is"),
    (r"\bnot (?:yet )?(?:been )?started\b", "unstarted"),
    (r"\b(?:has|have) unstarted\b", "is unstarted"),
    # These say nothing that a rule could use.
    (r" or (?:later|newer|higher|above)\b| for \w+ reasons\b| each way\b| as planned\b", ""),
    (rf"\b(?:several|a few|many) times (?:an?|per) \w+|\bone of (?={_WHOSE} fav)", ""),
    (r"\b(?:first|second|third|last) (?=\w+day of (?:the|each|every) month)", ""),
    (r"(?<=day) of (?:the|each|every) month\b", ""),
    *(
        (
            rf"\b{_IS} (not )?an? (?:big |heavy |keen |avid |native |fluent )?"
            rf"(?!product|big|heavy)(\w+) {doer}\b",
            rf"does \1{verb} \2",
        )
        for doer, verb in _DOERS.items()
    ),
)
_REWRITES = [(re.compile(pattern, re.IGNORECASE), to) for pattern, to in _SPELLINGS + _IDIOMS]


def spelt_out(text: str) -> str:
    text = unicodedata.normalize("NFKC", text)
    for pattern, plain in _REWRITES:
        text = pattern.sub(plain, text)
    return text
