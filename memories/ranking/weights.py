"""Every fitted number. `python -m benchmarks.fit DATA` prints them afresh."""

# What one unit of each signal adds to the sum that orders results.
FITTED_WEIGHTS = {
    "meaning": 0.23,
    "self_contained": 1.44,
    "standalone": 2.45,
    "reply": 0.41,
    "nearby_meaning": 0.6,
    "nearby_keywords": 1.74,
    "passage": 1.42,
    "session": 0.62,
    "first_mention": -0.02,
    "speaker": 1.25,
    "role": -1.91,
    "date": 4.7,
    "event_date": 1.53,
    "has_time": 2.23,
    "has_number": 0.6,
    "has_name": 1.52,
    "length": 0.12,
    "question": -2.75,
    "first_person": 0.4,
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
    "base": -2.08,
    "similarity": 4.92,
    "question_similarity": -0.61,
    "coverage": -2.19,
    "nearby_coverage": 3.09,
    "date": 3.27,
    "crowd": -0.17,
}
ODDS_WITHOUT_VECTORS = {
    "base": -0.53,
    "coverage": -0.39,
    "nearby_coverage": 3.64,
    "date": 2.13,
    "crowd": -0.09,
}
