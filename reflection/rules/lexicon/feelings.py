"""Words that take a side, whatever part they play in a sentence."""

from memories.extraction.parser.lexicon import sentiments
from reflection.rules.lexicon.synonyms import term, terms


def _stems(words: frozenset[str]) -> frozenset[str]:
    return frozenset(term(word) for word in words if " " not in word)


# "Hates" and its kin need no entry, being "like" denied.
FOR = _stems(sentiments.PRAISE | sentiments.CONTENT) | terms("""
    prefer
    like favourite recommend get_along admire approve advocate champion endorse welcome embrace
    treasure enthusiasm fondness affection devoted obsession crave trust proud soft_spot weakness
    supporter supportive believer proponent good nice glad intuitive helpful useful
""")
AGAINST = _stems(sentiments.SCORN | sentiments.DISCONTENT) | terms("""
    afraid aversion bad bother complain complaint concern confusing contempt creep cringe critic
    critical criticise criticize disapprove disdain distaste doubt freak grumble hatred horror_of
    irk misgiving nerve opponent peeve poor regret repel reservation scare sicken stink struggle
    suck terrify unhelpful
""")
# They carry the feeling to its object, and are no part of that object.
CARRIERS = terms("""
    find think consider feel seem look taste sound say idea thing use buy work eat drink play watch
    listen go do be get have make user me team person season life world absolute least new move
    time money always now day spend visit
""")
# To do one of these to a thing is not to use it, have it or eat it.
DETACHED = terms("""
    inspect process produce package transport handle design distribute hunt donate
    like want need prefer ask wonder think consider plan hope learn watch see read hear mention talk
    discuss know study research sell feed serve give donate raise breed grow keep catch photograph
    paint draw avoid miss remember recommend suggest evaluate compare review afraid smell visit look
    work teach write import export deliver stock farm rescue throw spill lose quit stop give_up
    cut_out replace swap switch move walk own adopt collect wear react test find buy bring send say
    ban refuse skip drop ditch cut reduce limit abstain allow call name play support manage run
""")
