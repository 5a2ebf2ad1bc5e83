"""Words that give a sentence its shape. Those made by `word_set` are matched as written."""

from memories.extraction.parser.lexicon import chatter, verbs, word_map, word_set
from reflection.rules.lexicon.synonyms import term, terms

SELF = word_set("i me myself we us user customer client caller")
OWN = word_set("my our their his her its")
PRONOUNS = word_set("he she they it this that there")
DEFINITE = word_set("the this that these those")
INDEFINITE = word_set("a an some any all each every both")
BE = word_set("am is are was were be been being remains remain stays")
HAVE = word_set("have has had")
MODALS = word_set("can could may might must shall should will would")
AUXILIARIES = BE | HAVE | MODALS | word_set("do does did")
PREPOSITIONS = word_set("""
    about across after against among around as at before behind between by during for from in inside
    into near of on onto outside over per since than through throughout till to towards under until
    via with within without except instead_of rather_than
""")
JOINTS = word_set(", and or nor & / plus")
BREAKS = word_set(". ; ! but because although though whereas so however while")
RELATIVES = word_set("who which whose where when whenever if unless")

CUES = word_map(
    {
        "not": "not no neither none nothing",
        "never": "never",
        "ended": "no_longer anymore any_more any_longer no_more",
        "now": """
            now nowadays these_days from_now_on going_forward henceforth as_of instead
        """,
        "also": "also too as_well another additionally in_addition extra additional",
        "only": "only exclusively solely always mainly primarily mostly strictly",
        "sometimes": "sometimes occasionally rarely seldom hardly barely at_times",
        "unsure": """
            maybe perhaps possibly probably might could someday one_day hopefully ideally may
            supposedly
        """,
        "former": "formerly previously originally initially at_first in_the_past back_then",
    }
)
FILLERS = word_set("""
    absolutely actually again already altogether anyway apparently at_all at_the_moment at_present
    basically certainly clearly completely currently definitely deeply entirely especially even ever
    exactly extremely finally frankly fully generally genuinely highly honestly indeed just lately
    a_lot a_lot_of lots_of a_bit much newly normally officially often particularly permanently
    please pretty quite really recently regularly right_now seriously severely simply still strongly
    successfully super then totally truly typically usually very whatsoever yet either happily
    automatically on_file on_record in_total altogether so_far after_all in_fact of_any_kind twice
    known frequently constantly mildly deathly thoroughly utterly for_good of_all_time by_far
""")
# They add nothing to what a statement is about.
EMPTY = terms("""
    be have do get give grant go take make set put keep hold happen occur take_place schedule plan
    book fall come stand sit remain stay become follow consist comprise contain total amount number
    count current new actual official overall whole entire usual typical exact big huge large little
    great good avid strict severe serious heavy lifelong proud real complete own thing something
    anything everything kind type sort way date time day size length duration value rate figure
    status state mark list place run expect target aim slate fix confirm show out up long slot best
    anyone anybody everyone everybody visible well them it him her one itself themselves
""")
# One statement may have them and the other not, with no change of subject.
GENERIC = terms("""
    project service app system platform product team company account profile subscription plan
    feature tool server software program programme initiative process job task issue ticket case
    request order event meeting session call food dish drink meal music sport game language code
    main primary default preferred annual daily weekly monthly person work cluster instance page
    mode option setting policy period window contract engine provider method environment pipeline
    standard regular device repository suite codebase stack module component version level family
    eat use play start cost diet home
""")
# Things whose properties are as good as their owner's.
BELONGINGS = terms("account profile subscription plan contract record home house flat")
# One statement has them and the other not: they speak of two things.
DISTINGUISHING = terms("""
    second third other old former previous last next first return backup secondary spare alternate
    alternative temporary end close minimum staging test beta trial summer winter spring autumn
    weekend weekday holiday childhood original initial work personal emergency early late extra
    remaining left spend save average half per ex least draft internal external after before
    without except guest
""")

VERBS = frozenset(map(term, verbs.COMMON)) | terms("""
    consider praise complain thrive refuse negotiate
    login log adopt post listen commute bike consent accept agree allow answer approve assign attend
    avoid bake become believe belong bill block book born bring build buy call cancel cause change
    check choose close code collect come commute complete consume contact contain cook cost count
    cover crash create cut cycle decide decline decrease delay deliver deny depart deploy die
    disable downgrade drink drive drop eat enable encrypt end exercise expect expire extend fail
    fall feel find fix fly follow founded get give go graduate grill grow handle happen head help
    hire hold host include increase join keep know last launch lead learn leave like limit listen
    live locate lose lower maintain major make manage marry meeting mention merge migrate move name
    need offer open operate order oversee own park pass pay pick plan play postpone practise prefer
    process promote provide push put quit raise read receive recommend reduce reject relocate remain
    rename renew rent replace report reschedule resign resolve retain retire return ride run salary
    say schedule see sell send serve set ship sign sing sit sleep smoke snack speak spend start stay
    stop store study subscribe suffer supply support swap swim switch take teach tell think timeout
    total track train travel treat trust try turn unsubscribe update upgrade use visit wake walk
    want watch wear weigh win work write
""")
# Seldom nouns, so what follows them is not the sentence's verb.
SURE_VERBS = terms("""
    avoid believe claim eat get insist know like live mention own prefer receive say speak tell
    think want
""")
REPORTING = terms("say mention report confirm state note explain claim insist think believe feel")
WISHING = terms("want hope plan intend consider dream try aim think contemplate look")
CHOOSING = terms("choose pick select settle_on go_with decide_on standardise_on")
CEASING = terms("stop quit give_up cease discontinue")
PARTING = CEASING | terms("""
    abandon break_up cancel close cut_out decommission ditch divorce drop drop_out_of get_rid_of
    give_up_on leave move_away_from move_off move_out_of part_ways phase_out pull_out_of rehome
    resign retire sell split_up step_away_from step_back_from step_down unsubscribe walk_away_from
    withdraw_from
""")
CHANGING = terms("""
    move relocate switch change migrate upgrade downgrade reschedule postpone push push_back delay
    bring_forward move_up extend shorten raise increase lower reduce decrease cut bump update rename
    reassign transfer hand hand_over promote convert swap trade replace slip shift grow rise drop
    revise rewrite port go_up go_down emigrate pull_forward pull_in take_over
""")
# These can take many objects at once.
MANY = terms("""
    like know speak support offer accept integrate include learn try visit sell want need allow
    study read watch play eat drink wear collect recommend travel teach test provide serve mention
    available fluent experience familiar good skilled
""")
# These happen to a thing once, so two accounts of them must agree.
ONCE = terms("""
    signup born founded marry graduate die launch sign create deliver ship place cost last cause
    build join hire issue approve submit file raise start end expire renew total score weigh name
    write pay refund adopt buy open register meeting
""")
# A later one of these is usually another one.
OCCASIONS = terms("appointment call flight interview visit game match class lesson exam trip show")
# They name what a value measures, which the value shows by itself.
MEASURES = terms("""
    cost deadline limit dose dosage age height weight number location address frequency estimate
    timeline schedule visit appointment goal threshold interval cadence count capacity score
    term lifetime validity timeframe hours ttl eta quantity balance charge percentage
""")
# "Needs three engineers" does not say how many it has.
NOT_HAVING = terms("need want hire lose sell buy owe add use")
# The verbs that "quit", "sold" and "does not have" deny.
HOLDING = terms("""
    be have own use drive work live play eat drink go take attend subscribe do run keep rent get
    ride host pay date marry wear locate suffer write store follow practise study train learn coach
""")
# To do the first is to do the others.
ENTAILED = {
    term(verb): terms(listing)
    for verb, listing in {
        "prefer": "like want",
        "favourite": "like",
        "visit": "go",
        "travel": "go visit",
        "go": "visit travel",
        "fluent": "speak know",
        "native": "speak know",
        "post": "use",
        "own": "have",
        "get": "receive",
        "send": "get receive",
        "contain": "have include",
        "receive": "get",
        "available": "offer support include have",
        "take": "like drink",
        "join": "work",
        "bike": "ride",
        "speak": "know",
        "need": "want use",
        "wear": "need",
        "support": "have include available",
        "offer": "have support available",
        "include": "have available",
        "subscribe": "want receive",
        "drive": "own",
        "have": "own eat drink include",
        "use": "allow need",
        "accept": "support take",
    }.items()
}
# Either of a pair, said of a thing with a date, tells of one occasion.
ALIKE_FOR_DATES = (
    terms("launch ship deliver deadline live"),
    terms("leave depart start"),
    terms("deadline submit end complete finish deliver"),
    terms("end renew valid"),
    terms("start open launch"),
)
# To like camping trips is to like camping.
PASTIMES = terms("trip class lesson routine holiday game match show concert party run workout")
SEASONS = terms("summer winter spring autumn weekend weekday week holiday term side")
AMATEUR = terms(
    "amateur aspiring hobby keen home weekend former retired volunteer good bad terrible"
)
# Two figures that hang on different ones of these are of different things.
CONTRASTING = terms("""
    open close start end send receive read write upload download salary pay cost budget limit use
    raise refund discount walk run swim bike drive sleep work wait retain timeout deliver ship
""")
REMARKS = chatter.OPINIONS | chatter.MOODS | word_set("new old big small long short wrong weak")
NOT_FOOD = terms("""
    smell idea thought sight tank shop store farm factory book film photo picture painting
    collection label rack costume toy tree plant business company market documentary colour
""")
