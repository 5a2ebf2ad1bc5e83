"""Classes of nouns."""

from memories.dates.words import MONTH_NAMES, WEEKDAY_NAMES
from memories.extraction.contract import EntityType
from memories.extraction.parser.lexicon import word_map, word_set

FEMALE_KIN = word_set("""
    aunt auntie daughter daughter-in-law ex-wife fiancee fiancée girlfriend goddaughter gran
    granddaughter grandma grandmother granny mama mom mother mother-in-law mum nan niece sister
    sister-in-law stepdaughter stepmother stepsister wife
""")
MALE_KIN = word_set("""
    boyfriend brother brother-in-law dad ex-husband father father-in-law fiance fiancé godson
    grandad granddad grandfather grandpa grandson husband nephew papa son son-in-law stepbrother
    stepdad stepfather stepson uncle
""")
PARTNERS = word_set("""
    boyfriend fiance fiancee fiancé fiancée girlfriend husband partner spouse wife
""")
KIN = (FEMALE_KIN | MALE_KIN | PARTNERS) | word_set("""
    baby child cousin eldest family grandchild grandkid grandparent kid parent sibling toddler twin
    youngest
""")
ACQUAINTANCES = KIN | word_set("""
    assistant boss buddy classmate client co-founder co-worker cofounder colleague contact coworker
    customer ex flatmate friend gp housemate landlady landlord mate mentor neighbor neighbour
    roommate supervisor teammate
""")
OCCUPATIONS = word_set("""
    accountant actor admin administrator adviser advisor analyst apprentice architect artist
    attorney author baker banker barber barista bartender builder carpenter cashier ceo cfo chef
    clerk coach consultant contractor coo cook coordinator counsellor counselor cto dentist designer
    dev developer director doctor driver editor electrician employee engineer farmer firefighter
    florist founder freelancer head illustrator instructor intern journalist lawyer lead lecturer
    librarian manager mechanic midwife musician nanny nurse officer owner painter paramedic
    pharmacist photographer physician physio physiotherapist pilot plumber pm president producer
    professor programmer receptionist recruiter rep researcher scientist secretary singer soldier
    solicitor specialist student surgeon teacher technician tester therapist trainer translator
    tutor vet veterinarian vp waiter waitress welder worker writer
""")
ANIMALS = word_set("""
    beagle bird budgie bulldog bunny cat chicken collie corgi dachshund dog ferret gecko goat
    goldfish greyhound hamster hen horse husky kitten lab labrador lizard parrot pet pony poodle pug
    pup puppy rabbit retriever shepherd snake spaniel tabby terrier tortoise turtle
""")
EMPLOYERS = word_set("business company employer firm startup workplace")
PREMISES = word_set("""
    base branch campus factory head_office headquarters home hq office plant site store warehouse
""")
LANGUAGES = word_set("""
    arabic bengali cantonese catalan chinese czech danish dutch english farsi finnish french german
    greek hebrew hindi hungarian indonesian italian japanese korean mandarin norwegian polish
    portuguese punjabi romanian russian spanish swahili swedish tagalog tamil thai turkish ukrainian
    urdu vietnamese welsh yoruba
""")
INSTRUMENTS = word_set("""
    banjo bass cello clarinet drum flute guitar harp keyboard oboe piano sax saxophone trombone
    trumpet ukulele viola violin
""")
PASTIMES = word_set("""
    badminton baking ballet baseball basketball birdwatching bouldering boxing camping chess
    climbing cooking cricket crochet cycling dancing drawing fishing football gaming gardening golf
    hiking hockey jogging judo karate kayaking knitting meditation painting photography pilates
    poker pottery reading rowing rugby running sailing sewing singing skating skiing snowboarding
    soccer squash surfing swimming tennis travel traveling travelling volleyball woodworking writing
    yoga
""")
OCCASIONS = word_set("""
    anniversary appointment audit birthday breakfast ceremony checkup class competition concert
    conference deadline demo deploy deployment dinner exam festival flight freeze funeral graduation
    hackathon holiday incident interview kickoff launch lesson lunch maintenance marathon meeting
    migration offsite operation outage parade party planning presentation race recital release retro
    retrospective reunion review rollout session shift sprint standup summit surgery tournament
    triathlon trip vacation visit wedding workshop
""")
AILMENTS = word_set("""
    adhd allergy anaemia anemia anxiety apnea apnoea arthritis asthma attack autism cancer
    cholesterol condition depression diabetes disease disorder dyslexia eczema epilepsy fever flu
    headache hypertension infection injury insomnia intolerance migraine pain phobia pressure rash
    stroke syndrome ulcer
""")
MONTHS = frozenset(name.lower() for name in MONTH_NAMES)
WEEKDAYS = frozenset(WEEKDAY_NAMES)
TIMES = (MONTHS | WEEKDAYS | {f"{day}s" for day in WEEKDAYS}) | word_set("""
    a.m. afternoon age am autumn day decade end evening fall fortnight hour midnight minute month
    morning night noon o'clock p.m. pm quarter spring start summer time today tomorrow tonight week
    weekday weekend while winter year yesterday
""")

TYPES = word_map(
    {
        EntityType.ORGANISATION: """
            agency airline association bank board business charity choir clinic club college
            committee company corp council department employer firm gmbh group hospital inc
            institute ltd nonprofit organisation organization school startup studio subsidiary
            supplier team university vendor
        """,
        EntityType.PLACE: """
            airport apartment beach building cafe campus capital city coast country countryside
            factory farm flat floor garage garden gym headquarters home hometown hotel house island
            kitchen lake library mountain museum neighborhood neighbourhood office park region
            restaurant river road room shelter shop station store street suburb town village
            warehouse
        """,
        EntityType.CONCEPT: """
            art biology budget chemistry degree economics history jazz law literature math
            mathematics maths medicine music phd philosophy physics policy politics psychology rule
            science
        """,
    }
)
TYPES |= dict.fromkeys(AILMENTS | LANGUAGES, EntityType.CONCEPT)
TYPES |= dict.fromkeys(OCCASIONS, EntityType.EVENT)
TYPES |= dict.fromkeys(PASTIMES, EntityType.ACTIVITY)
TYPES |= dict.fromkeys(ANIMALS - {"lab", "chicken"}, EntityType.ANIMAL)
TYPES |= dict.fromkeys(ACQUAINTANCES | OCCUPATIONS, EntityType.PERSON)

# What a person has one of at a time, by the words that name it.
SLOTS = word_map(
    {
        "name": "name first_name full_name",
        "surname": "surname last_name family_name",
        "nickname": "nickname",
        "username": "username",
        "age": "age",
        "birthday": "birthday date_of_birth birth_date dob",
        "birthplace": "birthplace hometown",
        "home": "home location city",
        "address": "address home_address",
        "shipping address": "shipping_address delivery_address",
        "billing address": "billing_address",
        "postcode": "postcode zip_code",
        "email": "email email_address",
        "phone": "phone_number number mobile_number",
        "employer": "employer company workplace",
        "occupation": "job job_title occupation profession role title",
        "manager": "boss manager supervisor",
        "time zone": "timezone time_zone",
        "pronouns": "pronoun",
        "blood type": "blood_type blood_group",
        "nationality": "nationality",
        "native language": "native_language first_language mother_tongue",
        "height": "height",
        "weight": "weight",
        "shoe size": "shoe_size",
        "diet": "diet",
    }
)
# A value follows these, where a kind would follow other nouns: "The budget is 500 euros".
ATTRIBUTES = frozenset(SLOTS) | word_set("""
    anniversary budget code color colour cost date deadline id language limit number password price
    rent salary size status timeout type version
""")
AIMS = word_set("aim ambition dream goal objective plan resolution target")
HOBBIES = word_set("hobby interest passion pastime")
FAVOURITE = word_set("fav fave favorite favourite go-to preferred")
DIETS = word_set("pescatarian pescetarian teetotal vegan vegetarian")
MARITAL_STATES = word_set("divorced engaged married separated single widowed")
# Pairs that name one thing.
FIXED_PAIRS = word_set("""
    bed_breakfast black_white bread_butter fish_chip gin_tonic mac_cheese macaroni_cheese
    research_development rock_roll salt_pepper salt_vinegar term_condition track_field
""")
YEARLY = word_set("anniversary birthday")
# As written. With no "my", these are still the speaker's own.
HOUSEHOLD = word_set("dad grandad grandma grandpa granny mom mum the_kids the_wife")
# Even with a capital, these are nobody's name.
DESCRIPTIONS = (DIETS | LANGUAGES | OCCUPATIONS) | word_set("""
    buddhist catholic christian hindu jewish muslim sikh
""")
NAME_BEARERS = ACQUAINTANCES | ANIMALS
