"""Contractions and turns of phrase, each put in the plain words that the rules know."""

import re
import unicodedata

from memories.extraction.parser.lexicon import sentiments
from memories.extraction.parser.prose import any_of

_WHOSE = r"(?:\w+'s|my|his|her|their|our)"
_IS = r"(?:is|am|are)"
_ONESELF = r"(?:him|her|my|them)sel(?:f|ves)"
_DOERS = {
    "owner": "own", "drinker": "drink", "eater": "eat", "speaker": "speak", "player": "play",
    "hater": "hate",
}  # fmt: skip
_DEGREE = rf"(?:{any_of(sentiments.DEGREES)} )*"
_JUDGES = (
    r"\b(?:finds?|considers?|thinks?|says?|said|feels?|believes?|complain(?:s|ed)|describe[sd]"
    r"|regards?|sees|calls|called)(?: that)? (?!to |of )([\w' -]{2,60}?)(?: is| are| to be| as)? "
)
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
        rf"\b{_IS} (?:(?:much )?more of )?(not )?an? (dog|cat|coffee|tea"
        r"|beach) person than an? (\w+) person",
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
    (r"\bcan not get enough of\b|\bprais(?:es|ed)\b|\bspeaks highly of\b", "loves"),
    *(
        (
            rf"(?<!not ){_JUDGES}{_DEGREE}{any_of(words)}(?: and \w+| \w+)?(?=[.,;]|$| now)",
            rf"{verb} \1",
        )
        for verb, words in (("likes", sentiments.PRAISE), ("dislikes", sentiments.SCORN))
    ),
    (
        rf"^([\w' -]{{2,40}}) makes? (?:me|user|him|her|them) (?:feel )?{_DEGREE}"
        rf"{any_of(sentiments.DISCONTENT | {'gag', 'nauseous'})}",
        r"\1 is awful",
    ),
    (
        r"^([\w -]{2,30}) (?:gives? (?:me|user|him|her|them) (?:an? )?(?:\w+ )?(?:anaphyla\w+|hives"
        r"|rash|reaction|cramps)|makes? (?:me|user|him|her|them) (?:\w+ )?(?:sick|ill))\b.*",
        r"is allergic to \1",
    ),
    (
        r"\bgets? on (?:my|user's|his|her|their) nerves\b|\bdrives? \w+ (?:mad|crazy|nuts)\b",
        "is annoying",
    ),
    (
        rf"\b(is|are) not (?:really )?(?:for (?:me|user|him|her)|{_WHOSE} (?:thing"
        r"|cup of tea|scene))\b",
        r"\1 boring",
    ),
    (rf"\b(is|are) {_WHOSE} (?:thing|jam|happy place|guilty pleasure)\b", r"\1 wonderful"),
    (
        rf"\b{_IS} (?:completely |totally )?off (?=sugar|dairy|meat|alcohol|caffeine"
        r"|gluten|coffee|the booze)",
        "avoids ",
    ),
    (
        r"\b(glass(?:es)?|bottles?) of (?:red|white|bubbly)\b(?! (?!in|with|at|on|every|most)\w)",
        r"\1 of wine",
    ),
    (r"\b(?:made|makes?) the move to\b", "moved to"),
    (
        r"(?<!not )(?<!never )\b(?:takes?|catch(?:es)?|rides?|gets?) the (bus|train|tram"
        r"|subway|metro"
        r"|tube) to (?:work|the office)",
        r"takes the \1 and commutes by \1",
    ),
    (r"\b(?:cycles?|bikes?) to (?:work|the office)", "commutes by bike"),
    (r"(?<!not )(?<!never )\bwalks? to (?:work|the office)", "commutes on foot"),
    (r"\b(?:everyone|everybody) (?:on|in) (?=the team)", ""),
    (r"\b(?:hits?) the gym\b", "goes to the gym"),
    (r"\bgets? (?:in)?to (?=(?:\S+ )account)", "access "),
    (r"\b(?:our|user's) (project|product|tech) (manager|lead|owner)\b", r"the \1 \2"),
    (r"\b(?:has|have) never been an? (dog|cat|coffee|tea|beach) person\b", r"does not like \1"),
    (r"\b(?:has|have) never (?:liked|enjoyed|been (?:a fan of|keen on|into))\b", "does not like"),
    (rf"\b{_IS} (not )?in favou?r of\b", r"does \1like"),
    (rf"\bthe (worst|best) (?:part|thing) (?:of|about|in) {_WHOSE} (?:day|week|life)\b", r"the \1"),
    (
        r"\bwants? to cancel (?:\S+ )(?:account|membership|plan|subscription)\b",
        "does not want to renew",
    ),
    (
        r"\bwants? to (?:keep|renew) (?:\S+ )(?:account|membership|plan|subscription)\b",
        "wants to renew",
    ),
    (r"\b(?:is|am|are) cutting out\b", "avoids"),
    (r"\b(?:is|am|are) going with\b", "chose"),
    (r"\b(?:is|are) (?:still )?(?:happening|occurring)\b", "is unresolved"),
    (r"\bha(?:s|ve) gone away\b", "is resolved"),
    (r"^(?:nobody|no one) (\w+s)\b", r"the team never \1"),
    (r"\b(?:has|have) no (?:time|patience|love|taste|appetite) for\b", "dislikes"),
    (
        r"\b(?:is|am|are) (?:still )?having the (?:same )?((?:\w+ )?(?:issue|problem))$",
        r"the \1 is unresolved",
    ),
    (r"\bkeeps? a (kosher|halal|vegan|vegetarian) (?:home|house|kitchen)\b", r"is \1"),
    (r"\bnever been (?=\w+ing\b)", "never gone "),
    (r"\b(?:nobody|no one) (?:on|in) the team (\w+s)\b", r"the team never \1"),
    (rf"\b{_IS} happy (?=\w+ing\b)", "likes "),
    (r"\bwill (not )?be at (?=the )", r"is \1attending "),
    (r"\bnot (get|have) (?:much|enough|many)\b", r"rarely \1"),
    (r",? because of [^,.;]+", ""),
    (r"\bset foot in\b", "been to"),
    (r"\b(?:a (?:single )?word|a drop|a bite) of\b ", ""),
    (r"\b(?:do|does) (not )?know how to\b", r"can \1"),
    (r"\bknows? how to\b", "can"),
    (r"\bbe (?:notified|reached|updated|informed) (?=by|via)", "be contacted "),
    (r"\bcalled off (?:the|\w+) (?:engagement|wedding)\b", "is no longer engaged"),
    (r"\b(?:has|have) (?:no|little) (?:confidence|faith|trust) in\b", "distrusts"),
    (
        r"^([\w' -]{2,40}) (?:annoy|bore|disgust|frighten|frustrate|irritate|scare|terrif"
        r"(?:y|ie))s? "
        r"(?:me|user|him|her|them)\b.*",
        r"\1 is awful",
    ),
    (r"\b(?:is|am|are) (?:staying|keeping) away from\b", "avoids"),
    (r"\b(?:way |far )?too (?:much|many)\b", "some"),
    (rf"\b({_IS}) over(?=\W*$| now)", r"\1 resolved"),
    (r"\bgets (?=anxious|nervous|bored|annoyed|frustrated)", "is "),
    (rf"\b{_IS} (?:comfortable|confident) (?=\w+ing\b)", "likes "),
    (r"\b(an?|the) (vegetarian|vegan|kosher|halal) (?:household|family)\b", r"\2"),
    (rf"\bthe highlight of {_WHOSE} \w+", "wonderful"),
    (r"\bzero (?=interest|patience|desire|experience)", "no "),
    (r"\bcritici[sz]e[sd]\b", "dislikes"),
    (r"\b(?:only )?(?:half|partly|partially|not fully) (?:finished|done|complete)\b", "unfinished"),
    (rf"\bha[ds] ((?:the|{_WHOSE}) \w+) (?:disconnected|removed|taken out)\b", r"got rid of \1"),
    (r"\bcomplained about\b", "dislikes"),
    (r"\b((?:gave up|given up|quit|stopped) \w+(?: \w+)?) (?:after|due to) [^,.;]+", r"\1"),
    (r"\bnever learn(?:ed|t) (?:how )?to\b", "can not"),
    (r"^user and \w+ (?:got|are|have) divorced\b", "user is divorced"),
    (r"\bdid not manage to\b", "did not"),
    (
        r"\b(?:has |have )?(?:agreed|consented) to (?=(?:receive )?(?:\w+ )?(?:emails|calls))",
        "wants ",
    ),
    (r"\b(?:refuses|declines) (?!to\b)", "does not want "),
    (
        r"\b(?:went|goes|go) (?:out )?for (?=(?:an? |some |a few )?(?:beer|pint|cocktail|steak))",
        "had ",
    ),
    (r"\b(?:steers? clear of|stays? away from|keeps? away from|abstains? from)\b", "avoids"),
    (r"\b(?:swore|sworn) off\b|\bkicked(?= the \w+ habit)", "quit"),
    (r"(?<=refund )(?:came|went) through\b|(?<=payment )came through\b", "was received"),
    (r"\bcan be (?:called|used|accessed|viewed|opened|run) without\b", "does not need"),
    (r"\b(monthly|annual|yearly) billing\b", r"the \1 plan"),
    (r"\b(?:everything|all of it) (?:over )?(?=(?:to|on|in) )", ""),
    (r"^user and (\w+) (?:have )?(broke|broken|split) up\b", r"user \2 up with \1"),
    (r"\ban? (?:guy|girl|man|woman) (?:called|named) ", ""),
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
    (rf"\b{_IS} (\w+)'s (?:responsibility|project|job|task)\b(?! \w+(?<!now)$)", r"is owned by \1"),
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
