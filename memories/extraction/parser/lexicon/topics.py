"""The topics that become tags, and how much each matters."""

from memories.extraction.parser.lexicon import nouns, word_map, word_set

TOPICS = word_map(
    {
        "allergy": "allergic allergy anaphylaxis celiac coeliac epipen intolerance intolerant",
        "health": """
            asthmatic blind blood checkup colorblind colourblind deaf dentist diabetic diagnose dose
            dyslexic inhaler injure insulin medication mg physio physiotherapy pill pregnant
            prescribe prescription smoke sprain surgery symptom therapy wheelchair
        """,
        "food": """
            bake beef beer bread breakfast cake cheese chicken chocolate coffee cook cuisine curry
            dairy diet dinner dish drink eat egg fish food fruit gluten halal kosher lactose lunch
            meal meat milk nut pasta peanut pizza pork ramen recipe restaurant seafood shellfish
            spicy sushi tea vegetable wine
        """,
        "work": """
            boss budget career client colleague company contract coworker customer deadline
            department employee employer hire intern interview job launch manager meeting office
            project promote promotion quarter roadmap salary sprint staff standup startup team
            vendor work agile audit retro retrospective scrum
        """,
        "technology": """
            android api app aws backend backup browser bug cluster code codebase computer dashboard
            database deploy deployment docker endpoint frontend github ios iphone java javascript
            kubernetes laptop linux macbook phone pipeline postgres postgresql printer production
            python react redis release repo repository router rust server service software staging
            typescript website authentication environment feature framework interface login
            microservice migration password platform programming redesign tv ui
        """,
        "travel": """
            abroad airline airport aisle flight fly holiday hotel passport travel trip vacation visa
        """,
        "transport": "bike bus car commute drive park parking subway tram",
        "home": "apartment flat garden house kitchen landlord live mortgage relocate rent",
        "education": """
            class college course degree exam graduate learn lesson phd school student study thesis
            university
        """,
        "money": "bank bill card debt invest invoice loan pay payment refund save tax",
        "shopping": "account buy delivery order package parcel purchase subscription warranty",
        "sport": """
            badminton baseball basketball boxing climb climbing cricket cycling football golf gym
            hike hiking hockey jog marathon pilates rugby running ski skiing soccer squash surfing
            swim swimming tennis volleyball workout yoga
        """,
        "music": "album band choir concert jazz music opera sing song",
        "art": "art drawing gallery museum paint painting photography pottery sculpture",
        "books": "book fiction novel poetry read reading",
        "film": "cinema documentary film movie series",
        "games": "chess game gaming poker",
    }
)
TOPICS |= dict.fromkeys(nouns.AILMENTS - TOPICS.keys(), "health")
TOPICS |= dict.fromkeys(nouns.ANIMALS - TOPICS.keys() - {"lab"}, "pets")
TOPICS |= dict.fromkeys(nouns.KIN, "family")
TOPICS |= dict.fromkeys(nouns.DIETS, "diet")
TOPICS |= dict.fromkeys(nouns.INSTRUMENTS, "music")
TOPICS |= dict.fromkeys(nouns.LANGUAGES, "language")

# What customers and teams report on. They give no tag, since most have other senses too.
BUSINESS = word_set("""
    access account agent alert api app approval audit backup battery beta billing booking budget bug
    build cache charge charger checkout conference contract coupon courier crash dashboard data
    database deadline delivery demo deploy deployment design device discount documentation email
    error export feature fee file firmware fix hiring import installation integration invoice issue
    item launch licence license login logo merger migration mockup mode modem notification offsite
    order outage package page parcel password patch payment pipeline policy portal problem process
    product project proposal prototype receipt refund release reorg repair replacement report
    request reservation review roadmap rollout scope screen server shipment shipping sign-off site
    spec statement subscription sync term test ticket tier timeline trial update upgrade voucher
    warranty website wifi wiki workshop
""")
OUTDOORS = word_set("""
    beach city cold countryside heat mountain ocean outdoors rain sea snow sun weather
""")

# Judged by the harm done if an agent forgets it.
IMPORTANCE = {
    "allergy": 0.95,
    "health": 0.85,
    "diet": 0.8,
    "family": 0.7,
    "home": 0.6,
    "money": 0.6,
    "pets": 0.6,
    "work": 0.6,
}
TRIFLES = frozenset({"desk", "locker", "park", "parking", "snack", "umbrella"})
