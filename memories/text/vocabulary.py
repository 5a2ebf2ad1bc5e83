"""Word lists. All are in folded form: lower case, without accents or apostrophes."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


STOP_WORDS = _words("""
    a about above after again against all also am an and another any anybody anyone anything are
    arent as at be because been before being below between both but by can cannot cant could
    couldnt did didnt do does doesnt doing done dont down during each either else ever every few
    for from further had hadnt has hasnt have havent having he her here hers herself him himself
    his how i if im in into is isnt it its itself ive just me might mine more most much must my
    myself neither no nor not now of off on once only onto or other others our ours ourselves out
    over own really same shall she should shouldnt so some somebody someone something such than
    that thats the their theirs them themselves then there these they theyre this those though
    through to too under until up upon us very was wasnt we were werent what whats when where
    whether which while who whom whose why will with within without wont would wouldnt yet you
    your youre yours yourself yourselves
    ah hey hi hmm lol oh ok okay please u um ur wow yeah yep yes
""")

# Of Spanish, Portuguese, French, Italian, German and Dutch, less any that English uses too.
FOREIGN_STOP_WORDS = _words("""
    al cual cuando cuanto como de del donde el ella en es esta la las le lo los mi mis para por que
    quien se soy su tengo tiene tu un una y yo
    ao da em eu meu minha nao onde qual quando quem sou tenho um uma
    avec ce dans des du elle est et il je les ma mes mon ne nous ou pas quel quelle quand qui quoi
    suis sur une vous
    che cosa della di gli mia mio quale sono
    auf bei das dem der ein eine einen habe ich ist mein meine meinen meiner mit nach nicht und
    von wann warum welche welcher wer wie wir wo zu zum zur
    een het ik mijn niet voor waar wanneer
""")

# Words with which a query asks, rather than says what it is about. They count, but for little.
ASKING_WORDS = _words("""
    describe discuss discussed happen happened know likely many mention mentioned recall remember
    remind say talk talked tell thing things
""")

# Particles, pronouns and question words of Chinese and Japanese.
FUNCTION_CHARACTERS = frozenset(
    "的了是在我你您他她它们們吗嗎呢吧啊呀么麼什哪谁誰怎这這那个個有和与與也都就很不把被私僕何"
)

# A question says "did she buy" where its answer says "bought", and no stemmer joins the two.
# Forms that are as often another word (left, saw, rose, bit) are left out.
_IRREGULAR = """
    become became, begin began begun, break broke broken, bring brought, build built, buy bought,
    catch caught, child children, choose chose chosen, come came, dig dug, draw drew drawn,
    drink drank drunk, drive drove driven, eat ate eaten, fall fell fallen, feed fed, feel felt,
    fight fought, find found, fly flew flown, foot feet, forget forgot forgotten,
    freeze froze frozen, get got gotten, give gave given, go went gone goes, grow grew grown,
    hang hung, hear heard, hide hid hidden, hold held, keep kept, knife knives, know knew known,
    lead led, learn learnt, lend lent, lose lost, make made, man men, mean meant, meet met,
    mouse mice, pay paid, ride rode ridden, run ran, say said, see seen, seek sought, sell sold,
    send sent, shoot shot, sing sang sung, sit sat, sleep slept, speak spoke spoken, spend spent,
    stand stood, steal stole stolen, swim swam swum, take took taken, teach taught, tell told,
    think thought, throw threw thrown, tooth teeth, understand understood, wake woke woken,
    wear wore worn, wife wives, win won, woman women, write wrote written
"""
_VARIANTS = """
    favorite favourite fav fave, favorites favourites favs faves, color colour, colors colours,
    neighbor neighbour, neighbors neighbours, theater theatre, center centre, flavor flavour,
    mother mom mum mommy mummy, father dad daddy, grandmother grandma granny,
    grandfather grandpa, child kid kids, photo pic pics, birthday bday, allergy allergic
"""
BASE_FORMS = {
    form: base
    for base, *forms in map(str.split, f"{_IRREGULAR},{_VARIANTS}".split(","))
    for form in forms
}
