"""Every fitted number. `python -m benchmarks.fit DATA` prints them afresh."""

# What one unit of each signal adds to the sum that orders results.
FITTED_WEIGHTS = {
    "meaning": 0.34,
    "self_contained": 1.42,
    "standalone": 2.64,
    "reply": 0.3,
    "restated": 1.14,
    "nearby_meaning": 0.55,
    "nearby_keywords": 2.23,
    "passage": 1.3,
    "session": 0.72,
    "first_mention": 1.04,
    "speaker": 1.19,
    "role": -0.79,
    "date": 4.54,
    "told_date": 1.21,
    "has_time": 1.99,
    "has_number": 0.57,
    "has_name": 1.11,
    "length": 0.12,
    "detail": 0.29,
    "question": -2.54,
    "first_person": 0.28,
}

# Set by judgement, since the data holds too few of the cases that they are for.
CHOSEN_WEIGHTS = {
    # Enough that the memory with a word or an identifier beats its neighbours and its lookalikes.
    "keyword": 1.0,
    "full_match": 2.5,
    # Enough to drown the chance likeness of texts to a query that has no subject.
    "only_date": 12.0,
    # What `date` gives, so that telling of a day counts as much as being said on it.
    "event_date": 4.5,
    # Light: enough to choose between near equals, and no more.
    "recency": 0.12,
    "importance": 1.0,
}

WEIGHTS = FITTED_WEIGHTS | CHOSEN_WEIGHTS

# The log-odds that a memory answers the query, against its being the best of an unrelated lot.
ODDS_WITH_VECTORS = {
    "base": -1.93,
    "similarity": 4.77,
    "coverage": 1.35,
    "in_conversation": -0.36,
    "crowd": -0.16,
}
# The same for a memory that has no vector, or a query that the model cannot read.
ODDS_WITHOUT_VECTORS = {
    "base": -2.02,
    "coverage": 8.1,
    "crowd": -0.14,
}
