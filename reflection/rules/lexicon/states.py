"""States that exclude each other, as written: "opened" is an event, and "open" a state."""

from memories.extraction.parser.lexicon import word_set

# A bar parts the states of a scale.
_SCALES = {
    "whether it is settled": """
        open awaiting unresolved outstanding pending reopened ongoing unfixed persists in_progress
        under_investigation
        | closed resolved fixed solved settled sorted patched
    """,
    "its progress": """
        done complete completed finished processed
        | unstarted | incomplete unfinished in_progress underway under_way ongoing pending running
        | cancelled canceled called_off scrapped abandoned shelved axed
        | on_hold paused blocked stalled
    """,
    "whether it goes ahead": """
        going_ahead goes_ahead go_ahead confirmed greenlit proceeding
        | cancelled canceled called_off scrapped abandoned shelved axed on_hold
    """,
    "whether it is on time": """
        on_track on_schedule on_time ahead_of_schedule
        | delayed behind behind_schedule late overdue off_track slipping at_risk
    """,
    "whether it is within budget": "under_budget within_budget on_budget | over_budget",
    "whether it is active": """
        active activated reactivated valid live in_good_standing in_force
        | ended inactive deactivated suspended cancelled canceled
        terminated expired lapsed closed frozen
        deleted revoked invalid disabled paused void banned locked blocked archived
    """,
    "whether it is switched on": """
        enabled on turned_on switched_on activated active set_up
        | disabled off turned_off switched_off deactivated inactive
    """,
    "the decision": """
        approved accepted granted authorised authorized signed_off approves accepts
        | rejected denied declined refused turned_down vetoed rejects declines
        | pending awaiting under_review waiting
    """,
    "the result": """
        passed passes pass passing succeeded succeeds successful success green went_through
        | failed fails fail failing unsuccessful failure red broken flunked bounced declined
    """,
    "who won": "won wins | lost loses",
    "whether it works": """
        up online working works operational healthy functional available reachable running stable
        fine
        | down offline broken unavailable unreachable faulty defective out_of_order unstable
        crashing crashes dead
    """,
    "whether it is paid": """
        paid settled paid_off paid_up | unpaid overdue outstanding owing past_due in_arrears
    """,
    "whether it arrived": """
        delivered arrived received | lost missing undelivered in_transit processing
    """,
    "whether it was sent": """
        shipped dispatched delivered | cancelled canceled | unshipped processing pending backordered
    """,
    "whether there is hiring": "hiring | frozen",
    "its condition": "intact undamaged perfect_condition good_condition | damaged broken cracked",
    "whether it is in stock": """
        in_stock available | out_of_stock sold_out unavailable discontinued backordered
    """,
    "the scope": "in_scope | out_of_scope descoped",
    "the warranty": "under_warranty in_warranty | out_of_warranty",
    "whether it is locked": "locked locked_out | unlocked",
    "whether it is blocked": "blocked | unblocked",
    "whether it is verified": "verified confirmed | unverified unconfirmed pending",
    "whether it is signed": "signed | unsigned",
    "whether it is merged": "merged | unmerged open",
    "whether it is subscribed to": """
        subscribed subscribes signed_up opted_in | unsubscribed opted_out
    """,
    "whether it is maintained": "maintained supported | deprecated retired unmaintained sunset",
    "who may see it": """
        public publicly open_source open-source | private confidential internal proprietary
        closed_source closed-source secret invite-only
    """,
    "whether it is required": "required mandatory compulsory obligatory | optional voluntary",
    "whether it is free": "free free_of_charge complimentary | paid pays chargeable",
    "availability": "available free | unavailable busy away booked",
    "satisfaction": """
        happy satisfied pleased delighted thrilled content impressed
        | unhappy dissatisfied unsatisfied displeased frustrated disappointed angry upset annoyed
        furious miserable unimpressed
    """,
    "the stance": """
        in_favour in_favor supports backs supportive | against opposed opposes
    """,
    "quality": """
        good great excellent wonderful fantastic amazing superb brilliant delicious
        | bad terrible awful poor horrible dreadful disgusting
    """,
    "usefulness": "helpful useful | unhelpful useless",
    "difficulty": "easy simple intuitive straightforward | hard difficult confusing complicated",
    "speed": "fast quick speedy responsive | slow sluggish laggy",
    "expense": "cheap affordable inexpensive reasonable | expensive overpriced costly pricey",
    "fairness": "fair reasonable acceptable | unfair unreasonable unacceptable outrageous",
    "reliability": "reliable stable dependable | unreliable flaky unstable",
    "safety": "safe secure | unsafe insecure dangerous vulnerable",
    "its level": "high highest top critical urgent | medium moderate | low lowest minor",
    "its direction": """
        rising increasing growing improving rose increased grew improved
        | falling decreasing shrinking declining dropping fell decreased shrank declined worsening
    """,
    "profit": "profitable | unprofitable loss-making",
    "how it is run": "automated automatic | manual manually by_hand",
    "whether it is permanent": "permanent | temporary",
    "whether it is full": "full | empty",
    "marital status": """
        married remarried | single unmarried | divorced | widowed widow widower | engaged
    """,
    "employment": """
        employed employee | self-employed freelance freelancer | unemployed jobless out_of_work
        between_jobs | retired
    """,
    "working hours": "full-time full_time | part-time part_time",
    "the place of work": """
        remote remotely from_home wfh virtual online | onsite on-site on_site in-office in_person
        in-person in_the_office from_the_office at_the_office
    """,
    "whether it is up to date": """
        up_to_date up-to-date current | outdated out_of_date stale obsolete
    """,
    "standing": "in_good_standing | past_due overdue delinquent in_arrears suspended",
    "whether it is ready": "ready finished done | unready unfinished",
    "accuracy": "correct right accurate | wrong incorrect inaccurate",
    "noise": "quiet silent | loud noisy",
    "size": "large big huge spacious | small tiny cramped",
    "importance": "important essential | unimportant irrelevant",
    "whether it is shared": "shared | dedicated",
    "strictness": "flexible negotiable | fixed firm non-negotiable",
    "confidence": "comfortable confident optimistic | anxious nervous worried pessimistic",
    "friendliness": "friendly polite | rude unfriendly",
    "tidiness": "tidy organised organized | messy untidy disorganised disorganized",
    "punctuality": "punctual early | late",
    "health": "healed recovered healthy cured | injured sick ill hurt sore unwell",
    "being alive": "alive | dead deceased died passed_away",
    "handedness": "left-handed left_handed lefty | right-handed right_handed",
    "temperament": "introvert introverted shy | extrovert extroverted extravert outgoing",
    "the daily rhythm": "morning_person early_bird early_riser | night_owl late_riser",
    "sleep": "light_sleeper | heavy_sleeper deep_sleeper",
    "the level of skill": """
        beginner novice newbie new_to | expert advanced fluent fluently proficient experienced
    """,
    "ability": "good_at great_at excellent_at | bad_at terrible_at hopeless_at awful_at poor_at",
    "the tenure of a home": "rents renting rent | owns own",
}

Place = tuple[str, int]  # a scale, and a state on it


def _places() -> dict[str, frozenset[Place]]:
    found: dict[str, set[Place]] = {}
    for scale, listing in _SCALES.items():
        for number, state in enumerate(listing.split("|")):
            for word in word_set(state):
                found.setdefault(word, set()).add((scale, number))
    return {word: frozenset(places) for word, places in found.items()}


STATES = _places()
