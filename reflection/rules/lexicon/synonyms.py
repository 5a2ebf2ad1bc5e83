"""Terms: words and phrases that mean the same are one term."""

from collections.abc import Mapping

from memories.extraction.parser.lexicon import word_set
from reflection.rules.lexicon.stems import stem

# The first entry of a line names the term.
SAME = """
    like love enjoy adore fond_of fond keen_on keen fan_of fan crazy_about passionate_about
    like excited_about excited_for obsessed_with lover enthusiast appreciate
    like interested_in interest_in enthusiastic_about big_on look_forward_to
    like relish thrive_on thrive_in cherish rave_about swear_by addicted_to hooked_on mad_about
    like soft_spot_for weakness_for passion_for love_of love_for
    prefer preference favour favor would_rather
    favourite favorite fave fav go-to all-time_favourite all-time_favorite
    want wish would_like would_love ask_for ask_to opt_in_to opt_into opt_in opt_for
    need require requirement rely_on depend_on
    allow permit let
    live reside dwell resident
    locate base situate
    work employ
    use utilise adopt
    buy purchase
    start begin commence kick_off kickoff
    end finish conclude wrap_up expire expiry expiration
    end run_out lapse valid_until valid_through run_until
    renew renewal auto-renew auto-renewal autorenewal
    launch go_live go-live release rollout roll_out come_out
    deploy deployment
    deliver delivery arrive arrival
    ship shipment dispatch
    depart departure take_off
    pay payment
    billing bill invoicing
    cost price charge fee priced_at
    team squad crew
    native_language first_language mother_tongue native_tongue
    contact point_of_contact contact_person
    medication medicine meds
    concise brief terse succinct
    detailed thorough in-depth
    answer reply response
    television tv telly
    bike cycle cycling biking ride_a_bike
    commute get_to_work travel_to_work go_to_work
    consent permission
    discount rebate
    writer author novelist
    personal_best pb personal_record
    band musical_group
    food dish meal cuisine
    series tv_show tv_series television_show
    main biggest largest chief principal
    sofa couch
    store shop
    owner ownership
    volunteer help_out
    owe outstanding_balance balance_due debt amount_due
    music sheet_music
    codename code_name
    university uni
    maths math mathematics
    neighbour neighbor
    roommate flatmate housemate
    colleague coworker co-worker
    bug glitch
    issue problem trouble
    login log_in sign_in log_into sign_into log-in signin
    signup sign_up register registration
    reproduce repro replicate
    refund reimburse reimbursement money_back
    cancel cancellation terminate
    subscribe sign_up_for
    voucher coupon promo_code discount_code
    courier carrier
    supplier vendor
    latency response_time
    workshop training_session
    scale autoscale auto-scale
    gym fitness_centre fitness_center
    fly air_travel
    read reader
    dance dancer
    run runner
    hike hiker
    golf golfer
    ski skier
    garden gardener
    climb climber
    surf surfer
    bike cyclist
    travel traveller traveler
    camp camper
    up_to_date up-to-date
    bedtime go_to_bed go_to_sleep
    pregnant expect_a_baby
    get_along get_on get_along_well get_on_well
    cold cold_weather
    hot hot_weather heat
    rain rainy_weather rainy_day
    public publicly
    warranty guarantee
    office workplace
    salary earn wage income
    deadline due due_date cutoff cut-off due_by
    limit cap maximum max quota up_to at_most ceiling
    minimum min
    contact reach communicate communication get_in_touch
    receive get_sent
    call ring phone_call telephone_call
    phone telephone mobile_phone cellphone cell_phone smartphone handset cell
    email e-mail email_address e-mail_address
    sms text text_message
    name named go_by_the_name
    nickname go_by known_as
    surname last_name family_name
    birthday date_of_birth birth_date birthdate dob
    birthplace place_of_birth
    hometown home_town
    marry wed
    founded establish incorporate
    graduate graduation
    cause root_cause due_to
    assign assignee allocate
    responsible in_charge_of in_charge responsible_for accountable_for
    boss line_manager supervisor
    child kid
    mother mum mom mama mummy
    father dad papa
    grandmother grandma granny gran nan
    grandfather grandpa grandad granddad
    dog puppy pup
    cat kitten kitty
    car vehicle automobile
    bike bicycle
    flat apartment condo
    film movie
    colour color
    football soccer
    holiday vacation
    doctor gp physician
    employee staff staff_member headcount
    person member folk
    company firm business organisation organization
    database db datastore data_store
    repository repo
    app application
    website site web_site
    production prod
    documentation docs
    configuration config
    authentication auth
    2fa two-factor two-factor_authentication mfa multi-factor_authentication two_factor
    2fa two_factor_authentication two-step_verification
    sso single_sign-on
    standup stand-up daily_scrum
    retro retrospective
    meeting meet
    ticket support_ticket
    bug defect
    package parcel
    subscription membership
    seat licence license
    notification alert notify
    marketing promotional promo
    timezone time_zone
    postcode zip_code zip postal_code
    os operating_system
    headquarters hq head_office
    retain retention
    backup back_up
    timeout time_out
    encrypt encryption
    exercise work_out workout
    wake wake_up get_up
    smoke smoker cigarette tobacco
    swim swimmer
    remote remotely from_home wfh work-from-home
    onsite on-site on_site in-office in_person in-person
    spicy spice
    coriander cilantro
    aubergine eggplant
    prawn shrimp
    yoghurt yogurt
    soy soya
    alcohol alcoholic booze liquor alcoholic_drink alcoholic_beverage
    allergy allergic
    intolerance intolerant sensitivity
    coeliac celiac coeliac_disease celiac_disease
    diabetes diabetic
    asthma asthmatic
    vegetarian veggie
    pescatarian pescetarian
    teetotal teetotaller teetotaler sober
    afraid scared terrified frightened fear phobia petrified
    eligible qualify entitled
    include come_with cover
    support compatible compatible_with
    attend take_part_in participate
    weigh weight
    height tall
    glasses spectacles
    developer dev programmer coder
    lawyer attorney solicitor barrister
    vet veterinarian
    postgresql postgres
    mongodb mongo
    kubernetes k8s
    javascript js
    node nodejs node.js
    aws amazon_web_services
    gcp google_cloud google_cloud_platform
    macos mac osx macbook
    volkswagen vw
    uk united_kingdom britain great_britain
    usa united_states america u.s u.s.a
    uae united_arab_emirates
    netherlands holland
    new_york nyc new_york_city
    san_francisco sf
    los_angeles la
    bangalore bengaluru
    mumbai bombay
    kyiv kiev
"""
# These deny the term that leads their line.
_OPPOSITE = """
    like hate dislike detest loathe despise dread can_not_stand can_not_bear can_not_stomach
    like sick_of not_care_for fed_up_with tired_of averse_to go_off uninterested_in lose_interest_in
    like abhor resent can_not_abide
    like can_not_handle can_not_face complain_about put_off_by sick_and_tired_of
    want refuse_to decline_to opt_out_of opt_out object_to
    allow forbid forbidden prohibit ban disallow
    trust distrust mistrust lose_faith_in lose_all_faith_in lose_trust_in lose_confidence_in
    agree disagree
    eligible ineligible
    include exclude
    use decide_against rule_out
    support unsupported incompatible incompatible_with oppose
    have lack
    can unable_to
    encrypt unencrypted
    refundable non-refundable nonrefundable
"""


def _stems(phrase: str) -> str:
    return " ".join(map(stem, phrase.split()))


def _table(listing: str) -> dict[str, str]:
    lines = [line.split() for line in listing.strip().splitlines()]
    return {
        _stems(entry.replace("_", " ")): _stems(line[0].replace("_", " "))
        for line in lines
        for entry in line[1:]
    }


_DENIALS = _table(_OPPOSITE)
SYNONYMS = _table(SAME) | _DENIALS


def term(phrase: str) -> str:
    """A term is a stem, so code compares one with `term("locate")`, and not with "locate"."""
    stems = _stems(phrase)
    return SYNONYMS.get(stems, stems)


def denies(phrase: str) -> bool:
    """Whether it means the opposite of its term."""
    return _stems(phrase) in _DENIALS


def terms(listing: str) -> frozenset[str]:
    return frozenset(map(term, word_set(listing)))


def term_map(listings: Mapping[str, str]) -> dict[str, str]:
    return {each: meaning for meaning, listing in listings.items() for each in terms(listing)}
