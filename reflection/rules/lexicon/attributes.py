"""Attributes that have one value at a time, and the ways of stating them."""

from memories.extraction.parser.lexicon import word_set
from reflection.rules.lexicon.synonyms import term, term_map, terms

# By the noun in "X's noun is Y".
BY_NOUN = term_map(
    {
        "location": "location home residence city town venue headquarters",
        "employer": "employer workplace",
        "occupation": "occupation job profession role title position job_title",
        "manager": "boss manager",
        "owner": "owner lead leader head assign maintainer dri",
        "partner": "wife husband spouse partner girlfriend boyfriend fiance fiancee",
        "name": "name",
        "nickname": "nickname",
        "birthplace": "birthplace",
        "origin": "hometown",
        "plan": "plan tier subscription",
        "cause": "cause reason culprit",
        "host": "host",
        "supplier": "supplier vendor provider",
        "subject of study": "major degree",
        "school": "school university college",
        "bank": "bank",
        "address": "address",
        "car": "car",
        "favourite": "favourite",
        "preference": "prefer",
    }
)
# Their values need not be names.
COMMON_VALUED = terms("""
    method priority severity colour language format channel currency theme password username
    codename nickname surname timezone pronoun branch region environment topic strategy framework
    database engine model browser os editor nationality native_language religion diet department
    type group size mascot motto destination carrier licence seat laptop phone breed
""")
# One can have many of these, so a second is no contradiction.
MANY_VALUED = terms("""
    friend colleague coworker co-worker teammate classmate neighbour neighbor cousin sister brother
    sibling son daughter child aunt uncle niece nephew grandmother grandfather grandchild roommate
    flatmate housemate customer hobby interest goal dream skill passion project task pet dog
    cat student person employee engineer developer reviewer contributor attendee stakeholder feature
    issue problem risk example idea thing inspiration buddy mate ex concern option trip
""")
# These make any noun single-valued.
SINGLING = terms("favourite prefer main primary default only top")


def _pairs(listing: str) -> frozenset[tuple[str, str]]:
    """A verb, and the preposition before its value. A bare verb takes it as its object."""
    parted = (entry.partition(":") for entry in word_set(listing))
    return frozenset((term(verb), link) for verb, _, link in parted)


def _by_pair(listings: dict[str, str]) -> dict[tuple[str, str], str]:
    return {pair: name for name, listing in listings.items() for pair in _pairs(listing)}


BY_VERB = _by_pair(
    {
        "location": """
            live:in live:at live:on locate:in locate:at locate:on settle:in
            headquarters:in sit:in move:to
            relocate:to emigrate:to hold:in hold:at take_place:in take_place:at happen:in live:of
        """,
        "employer": "work:at work:for work:by hire:by teach:at",
        "occupation": "work:as promote:to",
        "manager": "report:to",
        "owner": """
            assign:to own:by lead:by manage:by run:by head:by handle:by maintain:by oversee:by
            belong:to reassign:to hand:to hand_over:to chair:by
        """,
        "partner": "marry:to engaged:to date:",
        "name": "name: call: rename: rename:to",
        "nickname": "nickname:",
        "birthplace": "born:in",
        "origin": "be:from come:from hail:from grow:in raise:in",
        "cause": "cause:by cause: trace:to",
        "host": """
            host:on host:in host:by host:with host:at run:on run:in deploy:on deploy:in store:in
            store:on migrate:to keep:in track:in
        """,
        "language": "write:in implement:in code:in rewrite:in",
        "supplier": "supply:by provide:by manufacture:by",
        "subject of study": "major:in graduate:in",
        "school": "study:at graduate:from enrol:at enroll:at",
        "bank": "bank:with bank:at",
        "address": "ship:to deliver:to send:to mail:to",
        "car": "drive:",
        "favourite": "support: root:for",
        "parking place": "park:in park:at park:on",
    }
)
# A thing can be done these by, in or with any number of others.
OPEN_ENDED = terms("""
    use integrate block review sell translate mention attend offer support test affect report like
    recommend inspire invite know see read share connect link involve interest feature visit help
    surround join accept copy cc follow need want allow ask tell contact call impress annoy
""")
# "Ana leads the migration" gives the migration's owner.
LEADING = terms("lead own manage head oversee responsible handle maintain chair run take_over")
# A number after one of these is a value, and after any other noun it is part of a name.
NUMBERED_PLACES = terms("""
    room floor gate seat port version desk level tier size grade terminal platform priority severity
    extension building locker table spot space bay flat suite unit page age
""")
VERSIONED = terms("""
    python java node postgresql mysql django react angular vue ubuntu ios android windows macos
    iphone pixel galaxy kubernetes php ruby rails tls firmware
""")
JOBS = terms("job role position")
SCHOOLS = terms("school university college academy primary elementary high")
ADDRESS_WORDS = terms("""
    street st road rd avenue ave lane ln drive boulevard blvd way close court square terrace
""")
# They say what kind of body a name stands for.
NAME_TRIMMINGS = terms("inc ltd llc corp corporation gmbh plc co company dr mr mrs ms prof city")
