"""What is a kind of what, what food contains, and which kinds rule each other out."""

from collections.abc import Mapping

from memories.extraction.parser.lexicon import foods, nouns
from reflection.rules.lexicon.synonyms import term, term_map, terms

_MAKES = """
    audi bmw chevrolet chevy citroen fiat ford honda hyundai jaguar jeep kia lexus mazda mercedes
    nissan peugeot porsche renault rivian skoda subaru suzuki tesla toyota volkswagen volvo
"""
_DRUGS = {
    "penicillin": "amoxicillin ampicillin augmentin",
    "nsaid": "ibuprofen aspirin naproxen",
    "medication": "penicillin nsaid insulin statin antibiotic metformin",
}
_OTHER_KINDS = {
    "pet": "dog cat rabbit hamster parrot goldfish guinea_pig tortoise ferret budgie",
    "dog": "beagle bulldog collie corgi dachshund greyhound husky labrador poodle pug retriever",
    "cat": "tabby siamese",
    "child": "son daughter baby toddler",
    "sibling": "brother sister",
    "spouse": "wife husband",
    "partner": "spouse girlfriend boyfriend fiance fiancee fiancé fiancée",
    "car": f"{_MAKES} suv hatchback sedan minivan prius civic corolla",
    "instrument": " ".join(nouns.INSTRUMENTS),
    "sport": "football tennis basketball baseball rugby cricket golf hockey volleyball badminton",
    "social_media": "instagram facebook twitter tiktok snapchat",
    "card": "credit_card debit_card",
    "credit_card": "visa mastercard amex",
    "phone": "iphone android call",
    "android": "pixel galaxy samsung",
    "property": "house flat home cottage",
    "music": "jazz rock pop blues techno opera reggae metal hip-hop",
    "flower": "rose tulip lily orchid",
    "exercise": "gym yoga jog",
    "aws": "ec2 s3 lambda ecs eks fargate rds",
    "gcp": "gke",
    "linux": "ubuntu debian fedora",
    "weekend": "saturday sunday",
}


def _closure(*listings: Mapping[str, str]) -> dict[str, frozenset[str]]:
    parents: dict[str, set[str]] = {}
    for listing in listings:
        for parent, children in listing.items():
            for child in terms(children):
                parents.setdefault(child, set()).add(term(parent.replace("_", " ")))

    def above(start: str) -> frozenset[str]:
        found, waiting = {start}, [start]
        while waiting:
            fresh = parents.get(waiting.pop(), set()) - found
            found |= fresh
            waiting += fresh
        return frozenset(found)

    return {each: above(each) for each in set(parents).union(*parents.values())}


KINDS = _closure(foods.KINDS, _DRUGS, _OTHER_KINDS)
CONTENTS = _closure(foods.KINDS, _DRUGS, foods.INGREDIENTS)
EDIBLE = frozenset(CONTENTS)


def kinds_of(word: str) -> frozenset[str]:
    """The term itself, and all that it is a kind of."""
    return KINDS.get(word) or frozenset({word})


def contents_of(word: str) -> frozenset[str]:
    return CONTENTS.get(word) or frozenset({word})


FORBIDDEN = {
    term(diet): terms(listing)
    for diet, listing in {
        "vegetarian": "meat seafood",
        "vegan": "meat seafood dairy egg honey",
        "plant-based": "meat seafood dairy egg",
        "pescatarian": "meat",
        "halal": "pork alcohol",
        "kosher": "pork shellfish",
        "teetotal": "alcohol",
        "coeliac": "gluten",
        "keto": "carb",
        "ketogenic": "carb",
        "low-carb": "carb",
        "paleo": "wheat dairy legume",
    }.items()
}
# Before the name of a food, these make it a stand-in for that food.
IMITATIONS = terms("""
    vegan vegetarian plant-based mock fake imitation meatless non-alcoholic decaf decaffeinated
    virgin impossible beyond tofu bean lentil mushroom cauliflower root ginger non-dairy
""")
PLANT_MILKS = terms("almond cashew coconut oat rice soy peanut nut")
CONSUMING = terms("""
    add bake barbecue binge breakfast brew consume cook crave devour dine dinner down drink eat
    favourite feast finish fry get grab grill have indulge like live lunch make munch need nibble
    order pack polish_off pour prefer put relax roast savour share sip snack split take treat try
    tuck unwind use
""")
OCCUPATIONS = frozenset(map(term, nouns.OCCUPATIONS)) | terms("""
    actuary auditor biologist bookkeeper broker butcher chemist cleaner copywriter dietitian
    economist editor gardener hairdresser historian interpreter judge marketer optician paralegal
    psychiatrist psychologist realtor reporter salesperson salesman strategist surveyor tailor
""")
# Jobs that go by one another's names.
LIKE_JOBS = (
    terms("developer engineer architect"),
    terms("doctor surgeon psychiatrist"),
    terms("teacher professor lecturer tutor instructor"),
    terms("writer author journalist reporter editor copywriter"),
    terms("cook chef baker"),
    terms("artist painter illustrator designer musician singer"),
    terms("scientist researcher biologist chemist"),
)
# Jobs that are often had beside another.
SIDELINES = terms("student writer coach tutor artist musician singer painter photographer trainer")
# Parts that one can play beside any job.
RANKS = terms("employee worker founder owner lead head freelancer contractor specialist admin")
PEOPLE = frozenset(map(term, nouns.ACQUAINTANCES))

# Of each of these a thing has one at a time.
OF_THINGS = term_map(
    {
        "database": "postgresql mysql mariadb mongodb sqlite oracle dynamodb cassandra sql_server",
        "data warehouse": "bigquery snowflake redshift databricks",
        "host": "aws gcp azure heroku digitalocean vercel netlify hetzner on-premises on-prem",
        "programming language": """
            python java golang rust ruby php kotlin swift scala typescript javascript c# c++ elixir
        """,
        "front-end framework": "react vue angular svelte ember",
        "framework": "django flask fastapi rails laravel express",
        "build service": "jenkins circleci github_actions gitlab_ci travis buildkite teamcity",
        "code host": "github gitlab bitbucket",
        "tracker": "jira linear trello asana clickup",
        "chat tool": "slack microsoft_teams discord mattermost",
        "message queue": "kafka rabbitmq sqs nats",
        "monitoring service": "datadog prometheus new_relic splunk",
        "payment provider": "stripe adyen braintree",
        "way of working": "scrum kanban waterfall",
        "licence": "mit gpl apache bsd agpl",
        "format": "json xml csv yaml pdf parquet markdown",
        "protocol": "rest graphql grpc soap",
        "indentation": "tabs spaces",
        "carrier": "dhl fedex usps royal_mail dpd",
        "colour": """
            black white red blue green yellow orange purple pink brown grey silver blonde hazel
        """,
        "operating system": "windows macos linux ubuntu",
        "browser": "chrome firefox safari edge",
        "channel": "email phone call sms chat post whatsapp",
        "language": " ".join(nouns.LANGUAGES),
        "seat": "aisle",
        "theme": "dark light",
        "units": "metric imperial",
        "scale": "celsius fahrenheit",
        "time of day": "morning afternoon evening night",
        "length": "concise detailed short long",
        "tone": "formal casual",
        "drink": "tea coffee",
        "mobile framework": "flutter react_native xamarin ionic",
        "editor": "vim neovim emacs vscode vs_code intellij sublime",
        "infrastructure tool": "terraform pulumi cloudformation",
        "package manager": "npm yarn pnpm",
        "meeting tool": "zoom google_meet webex",
        "design tool": "figma sketch",
        "wiki": "confluence notion",
        "customer database": "salesforce hubspot pipedrive zoho",
        "architecture": "monolith microservices",
    }
)
# Of each of these a person has one, too.
OF_PEOPLE = term_map(
    {
        "make of car": _MAKES,
        "kind of phone": "iphone android pixel galaxy samsung",
        "way of paying": """
            paypal card credit_card debit_card visa mastercard amex bank_transfer wire_transfer
            direct_debit invoicing cash cheque apple_pay
        """,
        "currency": "usd eur gbp dollar euro sterling yen",
        "time zone": "utc pst est cet ist jst pacific eastern mountain_time central_time",
        "religion": "catholic protestant muslim jewish hindu buddhist sikh atheist",
        "diet": "vegan pescatarian omnivore carnivore",
        "way of travelling": "train bus bike car subway metro tram tube foot scooter ferry",
        "nationality": """
            american australian brazilian british canadian irish mexican nigerian scottish
            austrian belgian swiss kenyan egyptian argentinian colombian pakistani indian
        """,
        "kind of home": "flat house",
        "star sign": """
            aries taurus gemini leo virgo libra scorpio sagittarius capricorn aquarius pisces
        """,
    }
)
# Liking one of these best says nothing of the others, but preferring one does.
MATTERS_OF_TASTE = frozenset(
    {"seat", "theme", "units", "scale", "time of day", "length", "tone", "drink", "channel"}
)
DEVICES = terms("printer laptop router television camera watch bike tablet computer fridge oven")
TIERS = terms("""
    free basic starter standard plus pro professional premium business team enterprise gold silver
    bronze platinum family individual lite growth essential ultimate unlimited
""")


def kinds_under(word: str) -> frozenset[str]:
    return frozenset(each for each, above in KINDS.items() if word in above)


PETS = kinds_under("pet")
PARTNERS = kinds_under("partner")
SPORTS = kinds_under("sport")
BEINGS = PEOPLE | PETS
