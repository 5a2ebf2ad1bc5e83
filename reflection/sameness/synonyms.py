"""One wording for what is commonly said in several ways. Each rule keeps tense and polarity."""

from collections.abc import Set

import regex

from reflection.sameness.rewriting import Rewriter

_FAN = r"a (?:big |huge |great )?fan of"
_LIKES = rf"likes|enjoys|is (?:very )?(?:fond of|keen on|passionate about)|is into|is {_FAN}"
_KIN = (
    r"sister|brother|wife|husband|partner|son|daughter|dog|cat|friend|boss|manager|mother|father"
    r"|doctor|dentist|girlfriend|boyfriend"
)
_CLAUSE_ENDS = r"(?= (?:,|and|but)\b|$)"
_WORDS = {
    "mother": "mom mum",
    "father": "dad",
    "grandmother": "grandma granny",
    "grandfather": "grandpa",
    "children": "kids",
    "child": "kid",
    "movie": "film",
    "movies": "films",
    "photo": "photograph",
    "photos": "photographs",
    "bicycle": "bike",
    "tv": "television",
    "car": "automobile",
    "sofa": "couch",
    "doctor": "physician",
    "vet": "veterinarian",
    "colleague": "coworker",
    "colleagues": "coworkers",
    "vacation": "holiday",
    "big": "large",
    "short": "brief concise",
    "answers": "replies responses",
    "bought": "purchased",
    "buys": "purchases",
    "started": "began",
    "starts": "begins",
    "finished": "completed",
    "needs": "requires",
    "moved": "relocated",
    "lives": "resides",
    "lived": "resided",
    "afraid": "scared frightened",
    "called": "named",
    "usually": "normally typically generally",
    "often": "frequently",
    "every": "each",
}
_STANDARD = {other: word for word, others in _WORDS.items() for other in others.split()}
_LOVES = regex.compile(r"(?<!\S)(?:loves|adores) (?!me\b|my\b|her\b|him\b|his\b)(\S+)")
# What is preferred, or sets off an allergy, is a sort of thing: one or many makes no difference.
_OF_A_SORT = regex.compile(r"(?<!\S)(?:prefers?|allergic to) ")

_rewrite = Rewriter(
    [
        (r"(has|have) got", r"\1"),
        (r"(?:does|do) not", "not"),
        (r"not (?:have|own)(?: any| an?)?|(?:has|have|owns) no", "has no"),
        (r"owns(?= (?:an?|\d+) (?:\w+ )?(?:dog|cat|car|bicycle|horse|rabbit|parrot)s?\b)", "has"),
        (r"has (?:an? )?allerg(?:y|ies) to", "is allergic to"),
        (r"has an? (?!severe|mild|bad|serious|slight)(\w+) allergy", r"is allergic to \1"),
        (r"has a fear of", "is afraid of"),
        (r"is (?:living|residing) in", "lives in"),
        (r"^my home is in", "lives in"),
        (r"is working (at|for|as)", r"works \1"),
        (r"works for(?! (?:an?|\d+|me|free|hours|home|my)\b)|is employed (?:at|by)", "works at"),
        (r"is an employee (?:of|at)|^my employer is", "works at"),
        (r"is employed as", "works as"),
        (r"works at (.+) as (an? .+)", r"is \2 at \1"),
        (r"works as (an?)", r"is \1"),
        (r"(?:approximately|roughly|around)(?= \d)", "about"),
        (r"(times|once|twice) (?:per|an?|every)", r"\1 per"),
        (r"2 times", "twice"),
        (r"is an? (vegetarian|vegan)$", r"is \1"),
        (r"(?:comes|hails) from", "is from"),
        (r"(?:can|is able to) speak", "speaks"),
        (r"is fluent in (\w+)|speaks fluent (\w+)", r"speaks \1\2 fluently"),
        (r"is able to", "can"),
        (
            r"is (?:aged )?(\d+) years (?:old|of age)|is aged (\d+)|^my age is (\d+)",
            r"is \1\2\3 years old",
        ),
        (r"^(?:my )?name is", "is called"),
        (rf"has an? ({_KIN}) (?:who is )?called", r"my \1 is"),
        (rf"my ({_KIN}) (?:'s name is|is called)", r"my \1 is"),
        (r"is (?:planning|intending) to|intends to", "plans to"),
        (r"would like|wishes(?= to )", "wants"),
        (rf"(?:{_LIKES}) (.+?) (?:the )?(?:best|most){_CLAUSE_ENDS}", r"prefers \1"),
        (r"has a preference for|favors|^my preference is(?: for)?", "prefers"),
        (r"(prefers .+?) (?:over|rather than|instead of)", r"\1 to"),
        (rf"(?:{_LIKES})(?: (.+) (?:a lot|very much)$)?", r"likes \1"),
        (rf"not enjoy|is not (?:fond of|keen on|{_FAN})", "not like"),
        (r"hates|detests|loathes|can not (?:stand|bear)", "dislikes"),
        (r"(likes|dislikes|prefers) to (\w+)", lambda match: f"{match[1]} {_with_ing(match[2])}"),
        (r"a (few|little)", r"a_\1"),
        (r"the (\w+) of (\w+)(?= is |$)", r"\2 's \1"),
        (r"(?:an?|the)(?= \w)", ""),
        (r"^my(?! \w+ is \w+$)|(?<= is )my(?= favorite)|^my(?= favorite)", ""),
    ]
)


def standard(text: str, names: Set[str]) -> str:
    text = " ".join(word if word in names else _STANDARD.get(word, word) for word in text.split())
    # To love a person is more than to like them.
    text = _LOVES.sub(lambda match: match[0] if match[1] in names else f"likes {match[1]}", text)
    text = _rewrite(text)
    if sort := _OF_A_SORT.search(text):
        things = (each if each in names else _singular(each) for each in text[sort.end() :].split())
        return text[: sort.end()] + " ".join(things)
    return text


def _singular(word: str) -> str:
    if not word.isalpha() or len(word) < 4 or word in ("news", "glasses", "shorts", "this"):
        return word
    return regex.sub(r"(?<=ch|sh|x|to)es$|(?<![su])s$", "", regex.sub(r"(?<=rr)ies$", "y", word))


def _with_ing(verb: str) -> str:
    if regex.fullmatch(r"[^aeiou]+[aeiou][bgmnpt]", verb):
        return f"{verb}{verb[-1]}ing"
    return regex.sub(r"(?<=\w[^e])e$", "", verb) + "ing"
