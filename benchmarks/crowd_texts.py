"""Invented things for a crowd of users to say, each with what analysis would find in it."""

from dataclasses import dataclass
from random import Random

from memories.dates.words import MONTH_NAMES, listed
from memories.extraction.contract import EntityType, RelationType, Term, Triple

_SYLLABLES = listed(
    "ba bel cor da del en fa gil har is jo ka lin lo mar mi na nor os pel ra ri sa sel ta tor ul "
    "va wen yo zi"
)
_THINGS = listed(
    "atlas backpack banjo bicycle blender camera canoe chessboard compass easel guitar hammock "
    "kettle kite lamp laptop loom mirror printer radio rug scooter sofa telescope tent typewriter"
)
_QUALITIES = listed("antique blue compact folding green handmade heavy red second-hand wooden")
_PASTIMES = listed(
    "archery baking birdwatching calligraphy camping chess climbing cycling fencing gardening "
    "hiking juggling kayaking knitting origami painting pottery rowing sailing skating surfing"
)
_ASIDES = ("", "", "Hi again! ", "By the way, ", "Thanks for that. ")
_CLOSINGS = ("", "", " What do you think?", " Isn't that great?", " Thanks!")


@dataclass(frozen=True, slots=True)
class Saying:
    fact: str
    reworded: str
    message: str
    question: str
    triple: Triple


@dataclass(frozen=True, slots=True)
class _Pattern:
    """One with no `spoken` form, in the first person, is about somebody else."""

    predicate: str
    relation: RelationType
    target: str
    type: EntityType
    spoken: str
    question: str
    rest: str = ""


_T, _R = EntityType, RelationType
_PATTERNS = (
    _Pattern(
        "works at", _R.WORKS_AT, "{name} Labs", _T.ORGANISATION, "", "Where does {person} work?"
    ),
    _Pattern("lives in", _R.LOCATED_IN, "{name}ton", _T.PLACE, "", "Where does {person} live?"),
    _Pattern("likes", _R.PREFERS, "{pastime}", _T.ACTIVITY, "", "What does {person} like?"),
    _Pattern("owns a", _R.OWNS, "{quality} {thing}", _T.THING, "", "What does {person} own?"),
    _Pattern("leads", _R.RESPONSIBLE_FOR, "Project {name}", _T.CONCEPT, "", "Who leads {target}?"),
    _Pattern("knows", _R.KNOWS, "{name}", _T.PERSON, "know", "Who is {name}?", " from {pastime}"),
    _Pattern(
        "uses", _R.USES, "{name}Soft", _T.THING, "use", "What is {target} for?", " for {pastime}"
    ),
    _Pattern(
        "visited",
        _R.RELATED_TO,
        "{name}burg",
        _T.PLACE,
        "visited",
        "When was I in {target}?",
        " in {month}",
    ),
    _Pattern(
        "bought a",
        _R.OWNS,
        "{name} {thing}",
        _T.THING,
        "bought a",
        "What did the {target} cost?",
        " for {price} euros",
    ),
)


def _name(chance: Random) -> str:
    return "".join(chance.choices(_SYLLABLES, k=3)).capitalize()


def saying(chance: Random) -> Saying:
    pattern = chance.choice(_PATTERNS)
    values = {
        "person": _name(chance),
        "name": _name(chance),
        "thing": chance.choice(_THINGS),
        "quality": chance.choice(_QUALITIES),
        "pastime": chance.choice(_PASTIMES),
        "month": f"{chance.choice(MONTH_NAMES)} {chance.randrange(2005, 2024)}",
        "price": str(chance.randrange(5, 900)),
    }
    target = values["target"] = pattern.target.format_map(values)
    ending = f"{target}{pattern.rest.format_map(values)}"
    who = "User" if pattern.spoken else values["person"]
    stated = f"{who} {pattern.predicate} {ending}"
    spoken = f"I {pattern.spoken} {ending}" if pattern.spoken else stated
    return Saying(
        fact=f"{stated}.",
        reworded=f"Note that {spoken}.",
        message=f"{chance.choice(_ASIDES)}{spoken}.{chance.choice(_CLOSINGS)}",
        question=pattern.question.format_map(values),
        triple=Triple(
            subject=Term(name=who, type=EntityType.PERSON),
            predicate=pattern.predicate.removesuffix(" a"),
            relation=pattern.relation,
            object=Term(name=target, type=pattern.type),
        ),
    )
