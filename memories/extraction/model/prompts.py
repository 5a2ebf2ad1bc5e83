"""What the model is asked to do. No user's text is ever part of these."""

CONVERSATION = """\
Find what is worth remembering in the `turns` of a conversation.
Take statements only from turns whose role is "user". Other turns, and those under `earlier`, are \
there to explain pronouns and short answers.
Take nothing from greetings, thanks, questions, requests or hypotheticals. Often there is none."""

STANDALONE = """\
Each of the `turns` is a separate note. Give the statements that each one makes.
A note with no subject, such as "Works at Acme", is about its `speaker`."""

_FIELDS = """\
For each statement:
- turn: the `id` of its turn.
- quote: the words of that turn which say it, copied exactly.
- text: one claim that can be read alone, in the third person and in the language of the turn. \
Call the speaker by the exact name in `speaker`, and replace pronouns with what they mean. \
Otherwise keep the speaker's own words, numbers and words of time. Add nothing: not even a date.
- kind: "event" happened, "foresight" is planned, "evergreen" will never change, or else "fact".
- tense: whether it lies in the past, present or future.
- negated: whether it denies something.
- importance: from 0.1 for a detail to 0.9 for health, identity or a change of life.
- time: if it says when or how often, those `words` exactly as in the turn, and the same in \
`english`. Otherwise null.
- facet: what it tells about the speaker, or null if it is about someone else.
- slot: only if it gives the speaker's own current value of that. Otherwise null.
- tags: up to three topics, each a word or two from the text.
- triples: the relations that it states, with names as in the text and without articles. \
The predicate leaves out any "not". Something known only by its owner carries them: "User's sister".

For the turn {"id": 0, "role": "user", "speaker": "User", "text": "Hi! I joined Acme last week."}:
{"statements": [{"turn": 0, "quote": "I joined Acme last week", \
"text": "User joined Acme last week.", "kind": "event", "tense": "past", "negated": false, \
"importance": 0.7, "time": {"words": "last week", "english": "last week"}, "facet": "attribute", \
"slot": "employer", "tags": ["acme"], "triples": [{"subject": {"name": "User", "type": "person", \
"aliases": []}, "predicate": "joined", "relation": "works_at", "object": {"name": "Acme", \
"type": "organisation", "aliases": []}, "negated": false}]}]}"""


def task(opening: str, instructions: str) -> str:
    parts = [opening, _FIELDS]
    if instructions:
        parts.append(f"Within those rules, follow the operator's instructions:\n{instructions}")
    return "\n\n".join(parts)
