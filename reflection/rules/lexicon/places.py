"""Which places lie in which. Two that are listed, with neither in the other, are different."""

from reflection.rules.lexicon.synonyms import term, terms

_DISTRICTS = {
    "berlin": "kreuzberg neukölln neukolln mitte prenzlauer_berg friedrichshain charlottenburg",
    "london": """
        camden hackney islington brixton shoreditch soho greenwich chelsea peckham clapham croydon
        westminster kensington notting_hill wimbledon canary_wharf
    """,
    "new_york": "manhattan brooklyn queens bronx staten_island",
    "manhattan": "harlem tribeca",
    "brooklyn": "williamsburg bushwick park_slope",
    "paris": "montmartre marais belleville",
    "tokyo": "shibuya shinjuku",
    "los_angeles": "hollywood silver_lake",
    "lisbon": "alfama",
    "barcelona": "gràcia gracia eixample",
    "amsterdam": "jordaan de_pijp",
    "sydney": "bondi",
    "mumbai": "bandra",
    "san_francisco": "mission_district",
    "chicago": "wicker_park lincoln_park",
    "rome": "trastevere",
    "madrid": "malasaña lavapiés chueca",
    "hamburg": "altona",
    "munich": "schwabing",
    "edinburgh": "leith",
    "manchester": "didsbury chorlton",
    "dublin": "rathmines ranelagh",
    "toronto": "scarborough etobicoke",
    "melbourne": "fitzroy",
    "seattle": "ballard capitol_hill",
    "boston": "back_bay",
    "stockholm": "södermalm",
    "copenhagen": "nørrebro vesterbro",
    "seoul": "gangnam",
    "bangalore": "koramangala indiranagar",
}
_WITHIN = _DISTRICTS | {
    "europe": """
        uk ireland france germany spain portugal italy netherlands belgium switzerland austria
        scandinavia finland iceland poland czechia czech_republic hungary romania greece croatia
        serbia bulgaria ukraine estonia latvia lithuania slovakia slovenia
    """,
    "scandinavia": "sweden norway denmark",
    "asia": """
        japan china india korea singapore thailand vietnam indonesia malaysia philippines pakistan
        taiwan uae israel bangladesh
    """,
    "africa": "nigeria kenya egypt ghana morocco south_africa ethiopia",
    "north_america": "usa canada mexico",
    "south_america": "brazil argentina chile colombia peru",
    "uk": "england scotland wales belfast",
    "england": """
        london manchester birmingham leeds liverpool bristol sheffield newcastle nottingham oxford
        cambridge brighton yorkshire leicester southampton cornwall bath exeter norwich
        plymouth coventry derby durham portsmouth hull devon kent
    """,
    "yorkshire": "leeds sheffield york",
    "scotland": "edinburgh glasgow aberdeen dundee",
    "wales": "cardiff swansea",
    "ireland": "dublin cork galway limerick",
    "france": "paris lyon marseille toulouse bordeaux lille nantes strasbourg",
    "germany": """
        berlin hamburg bavaria cologne frankfurt stuttgart leipzig dresden düsseldorf bremen bonn
    """,
    "bavaria": "munich nuremberg",
    "spain": "madrid catalonia valencia seville bilbao malaga granada",
    "catalonia": "barcelona",
    "portugal": "lisbon porto braga faro coimbra",
    "italy": "rome milan naples turin tuscany bologna venice sicily",
    "tuscany": "florence pisa",
    "netherlands": "amsterdam rotterdam utrecht hague eindhoven",
    "belgium": "brussels antwerp ghent",
    "switzerland": "zurich zürich geneva basel bern",
    "austria": "vienna salzburg graz",
    "sweden": "stockholm gothenburg malmö",
    "norway": "oslo bergen",
    "denmark": "copenhagen aarhus",
    "finland": "helsinki",
    "poland": "warsaw krakow kraków gdansk wroclaw",
    "czechia": "prague brno",
    "czech_republic": "prague brno czechia",
    "hungary": "budapest",
    "romania": "bucharest",
    "greece": "athens thessaloniki",
    "ukraine": "kyiv lviv",
    "estonia": "tallinn",
    "turkey": "istanbul ankara",
    "usa": """
        california texas florida washington oregon colorado illinois massachusetts georgia arizona
        ohio michigan pennsylvania tennessee nevada minnesota utah north_carolina virginia new_york
        new_jersey louisiana missouri wisconsin maryland vermont maine hawaii alaska montana
        madison milwaukee omaha charlotte indianapolis salt_lake_city kansas_city albuquerque boise
        buffalo richmond honolulu
    """,
    "california": "los_angeles bay_area san_diego sacramento",
    "bay_area": "san_francisco oakland san_jose berkeley palo_alto",
    "texas": "austin houston dallas san_antonio",
    "florida": "miami orlando tampa",
    "washington": "seattle",
    "oregon": "portland",
    "colorado": "denver boulder",
    "illinois": "chicago",
    "massachusetts": "boston",
    "georgia": "atlanta",
    "arizona": "phoenix tucson",
    "ohio": "columbus cleveland cincinnati",
    "michigan": "detroit",
    "pennsylvania": "philadelphia pittsburgh",
    "tennessee": "nashville memphis",
    "nevada": "las_vegas",
    "minnesota": "minneapolis",
    "north_carolina": "raleigh",
    "louisiana": "new_orleans",
    "maryland": "baltimore",
    "canada": "ontario quebec british_columbia alberta halifax winnipeg",
    "ontario": "toronto ottawa",
    "quebec": "montreal",
    "british_columbia": "vancouver",
    "alberta": "calgary edmonton",
    "mexico": "guadalajara monterrey",
    "brazil": "são_paulo sao_paulo rio",
    "argentina": "buenos_aires",
    "chile": "santiago",
    "colombia": "bogotá bogota medellín medellin",
    "peru": "lima",
    "australia": "sydney melbourne brisbane perth adelaide canberra",
    "new_zealand": "auckland wellington christchurch",
    "japan": "tokyo osaka kyoto yokohama",
    "china": "beijing shanghai shenzhen hong_kong",
    "taiwan": "taipei",
    "korea": "seoul busan",
    "india": "mumbai delhi bangalore chennai hyderabad pune kolkata",
    "pakistan": "karachi lahore",
    "thailand": "bangkok chiang_mai",
    "vietnam": "hanoi",
    "indonesia": "jakarta bali",
    "malaysia": "kuala_lumpur",
    "philippines": "manila",
    "uae": "dubai abu_dhabi",
    "israel": "tel_aviv",
    "nigeria": "lagos abuja",
    "kenya": "nairobi mombasa",
    "egypt": "cairo",
    "ghana": "accra",
    "morocco": "casablanca marrakesh",
    "south_africa": "cape_town johannesburg durban",
}
_INSIDE = {term(name.replace("_", " ")): terms(listing) for name, listing in _WITHIN.items()}
PLACES = frozenset(_INSIDE).union(*_INSIDE.values())
# A place that is not listed may well lie in one of these.
WIDE = frozenset(_INSIDE)


def lies_in(inner: str, outer: str) -> bool:
    return inner == outer or any(lies_in(inner, each) for each in _INSIDE.get(outer, ()))
