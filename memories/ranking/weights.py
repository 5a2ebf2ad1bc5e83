"""Every fitted number. `python -m benchmarks.fit DATA` prints them afresh."""

# What one unit of each signal adds to the sum that orders results.
FITTED_WEIGHTS = {
    "meaning": 0.34,
    "self_contained": 1.4,
    "standalone": 2.67,
    "reply": 0.3,
    "nearby_meaning": 0.55,
    "nearby_keywords": 2.07,
    "passage": 1.43,
    "session": 0.7,
    "first_mention": 1.03,
    "speaker": 1.19,
    "role": -2.57,
    "date": 4.69,
    "event_date": 1.2,
    "has_time": 1.99,
    "has_number": 0.58,
    "has_name": 1.12,
    "length": 0.05,
    "detail": 0.29,
    "question": -2.6,
    "first_person": 0.33,
}

# Set by judgement, since the data holds no cases that would show their worth.
CHOSEN_WEIGHTS = {
    # Enough that the memory with a word or an identifier beats its neighbours and its lookalikes.
    "keyword": 1.0,
    "full_match": 2.5,
    # Light: enough to choose between near equals, and no more.
    "recency": 0.12,
    "importance": 1.0,
}

WEIGHTS = FITTED_WEIGHTS | CHOSEN_WEIGHTS

# The log-odds that a memory answers the query, against its being the best of an unrelated lot.
ODDS_WITH_VECTORS = {
    "base": -1.93,
    "similarity": 4.75,
    "coverage": 1.39,
    "in_conversation": -0.37,
    "crowd": -0.16,
}
ODDS_WITHOUT_VECTORS = {
    "base": -0.57,
    "coverage": 3.49,
    "crowd": -0.06,
}
