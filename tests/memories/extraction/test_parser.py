"""What the parser states, on model-labelled sentences. All are said on Wednesday 15 May 2024."""

from datetime import UTC, datetime

import pytest

from memories.extraction.contract import RelationType, Turn

SAID_AT = datetime(2024, 5, 15, 12, tzinfo=UTC)


@pytest.fixture
def stated(parser):
    return lambda text: parser.extract([Turn("user", "", text, SAID_AT)]).statements


@pytest.fixture
def noted(parser):
    return lambda text: parser.analyse([Turn("user", "", text, SAID_AT)]).statements


def table(rows):
    return [[cell.strip() for cell in row.split("|")] for row in rows.strip().splitlines()]


def links(statements):
    return {
        f"{t.subject.name} {'not ' * t.negated}{t.relation} {t.object.name}"
        for statement in statements
        for t in statement.triples
    }


@pytest.mark.parametrize(
    ("text", "expected"),
    table("""
    I live in Oslo and work at Acme. | User lives in Oslo; User works at Acme
    i live in oslo and i work at acme | User lives in Oslo; User works at Acme
    I like tea and coffee | User likes tea; User likes coffee
    I don't drink coffee or tea. | User does not drink coffee; User does not drink tea
    I speak French and a little Italian. | User speaks French; User speaks a little Italian
    I use Jira for bugs and Slack for chat. | User uses Jira for bugs; User uses Slack for chat
    I like fish and chips. | User likes fish and chips
    Raj and Mei maintain the app. | Raj maintains the app; Mei maintains the app
    My wife and I have two kids. | User and their wife have two kids
    I have a sister who lives in Leeds. | User has a sister; User's sister lives in Leeds
    Leo, my accountant, handles the bills. | Leo handles the bills; Leo is User's accountant
    I take the bus because I don't drive. | User takes the bus; User does not drive
    I get migraines when I skip lunch. | User gets migraines when they skip lunch
    The app crashes when I upload a PDF. | The app crashes when User uploads a PDF
    I'm vegan, can you find a restaurant? | User is vegan
    Remember that I'm vegan. | User is vegan
    As a vegetarian, I never eat fish. | User never eats fish; User is vegetarian
    I live in Oslo, but if I could I would move. | User lives in Oslo
    Just moved to Berlin | User moved to Berlin
    been learning Spanish | User has been learning Spanish
    Just finished my first triathlon 🎉 | User finished their first triathlon
    My flight lands at six. | User's flight lands at six
    Smoking causes cancer. | Smoking causes cancer
    We deploy to AWS on Fridays. | User's team deploys to AWS on Fridays
    We renovated the kitchen last year. | User renovated the kitchen in 2023
    Dad lives in York. | User's dad lives in York
    I have type 1 diabetes | User has type 1 diabetes
    Stress triggers migraines. | Stress triggers migraines
    I prefer short answers. | User prefers short answers
    My email is jo.b@example.com | User's email is jo.b@example.com
    My site is https://jo.example/a?b=1 | User's site is https://jo.example/a?b=1
    My phone number is 555-0142. | User's phone number is 555-0142
    My therapist is Dr. Alvarez. | User's therapist is Dr. Alvarez
    Yesterday I went to a pottery class. | User went to a pottery class on 14 May 2024
    My birthday is on the 3rd of June. | User's birthday is on the 3rd of June
    """),
)
def test_statements_are_atomic_and_in_the_third_person(stated, text, expected):
    assert [statement.text for statement in stated(text)] == expected.split("; ")


@pytest.mark.parametrize(
    "ways",
    table("""
    I am vegan. | By the way, I'm actually a vegan! | im vegan lol | Oh, and I’m vegan
    I do not eat pork. | i dont eat pork | Honestly, I really don't eat pork.
    My name is Tariq. | Hi, I'm Tariq! | my name's tariq
    I'm 31. | I am 31 years old
    """),
)
def test_a_fact_reads_the_same_however_it_was_put(stated, ways):
    texts = {tuple(statement.text for statement in stated(way)) for way in ways}
    assert [len(found) for found in texts] == [1]


@pytest.mark.parametrize(
    "text",
    [
        cell
        for row in table("""
        Hi there, how are you? | Thanks, that's great! | I'm so tired today.
        I appreciate your help.
        I have a question. | I see what you mean. | I'll let you know. | Love the new design!
        I'm eating lunch right now. | The weather is lovely today. | Life is short.
        I had a great time.
        Does Ana work at Globex? | do i have any meetings tomorrow | who owns the billing service
        Use PostgreSQL for the billing service. | I need a recipe for lasagna. | I want a refund.
        If I get the job, I'll move to London.
        If it rains, I'll stay in, and Ana will drive to Leeds.
        When I win the lottery I'm buying a yacht. | Had I known, I would have stayed in Leeds.
        Imagine I'm a doctor. I work in Boston. | Let's say I earn 50k a year.
        I wish I lived in Paris. | I'd love to visit Japan someday. | We should use Redis.
        I might move to Canada. | I think Dana works at Globex. | The launch will probably slip.
        Tom claims that he wrote the library. | According to Tom, the launch is delayed.
        Acme is closing its Leeds office, Tom says. | I don't think I live in Rome
        My sister said she works at Globex and she lives in Leeds.
        I either work at Acme or study at MIT | Translate "I live in Paris" into French.
        She lives in Rome. | It broke again. | You live in Berlin. | I love this song.
        """)
        for cell in row
    ],
)
def test_what_is_not_plainly_asserted_yields_nothing(stated, text):
    assert list(stated(text)) == []


@pytest.mark.parametrize(
    ("text", "kind", "facet", "slot"),
    table("""
    I live in Oslo. | fact | attribute | home
    I moved to Denver last spring. | event | attribute | home
    I'm moving to Lisbon in August. | foresight | |
    I used to live in Dublin. | fact | |
    I work at Acme. | fact | attribute | employer
    I'm a teacher. | fact | attribute | occupation
    I'm 34 years old. | fact | attribute | age
    My name is Priya. | evergreen | attribute | name
    I was born in Porto. | evergreen | attribute | birthplace
    My birthday is 14 March. | evergreen | attribute | birthday
    I'm allergic to peanuts. | evergreen | attribute |
    Ana is my sister. | evergreen | attribute |
    My favourite colour is green. | fact | preference | favourite colour
    I hate cilantro. | fact | preference |
    I love hiking. | fact | interest |
    I speak French. | fact | skill |
    I'm training for a marathon. | fact | goal |
    I want to learn Rust. | foresight | goal |
    My sister lives in Leeds. | fact | |
    The report is due next Monday. | foresight | |
    Greg approved the new pricing. | event | |
    """),
)
def test_kind_and_place_in_the_profile(stated, text, kind, facet, slot):
    (statement,) = stated(text)
    assert (statement.kind, statement.facet or "", statement.slot or "") == (kind, facet, slot)


@pytest.mark.parametrize(
    ("text", "day"),
    [("I met Priya on Friday.", 10), ("I will meet Priya on Friday.", 17)],
)
def test_a_date_follows_the_tense(stated, text, day):
    (statement,) = stated(text)
    assert statement.period.start == datetime(2024, 5, day, tzinfo=UTC)
    assert statement.text.endswith(f"on {day} May 2024")


def test_a_habit_recurs_and_has_no_period(stated):
    (statement,) = stated("I play tennis every Monday.")
    assert (statement.kind, statement.recurrence, statement.period) == (
        "fact",
        "every Monday",
        None,
    )
    assert statement.tags == ("sport", "tennis")


def test_health_matters_more_than_parking(stated):
    allergy, taste, parking = stated("I'm allergic to nuts. I like tea. I parked on level 3.")
    assert allergy.importance > taste.importance > parking.importance


def test_a_denial_has_the_same_triple_negated(stated):
    (said,), (denied,) = stated("I work at Initech."), stated("I no longer work at Initech.")
    assert (said.negated, denied.negated) == (False, True)
    assert denied.triples == (said.triples[0].model_copy(update={"negated": True}),)


RELATIONS = table("""
    Redis is an in-memory database. | Redis is_a in-memory database
    The payments team is part of the platform division. | payments team part_of platform division
    The outage was caused by an expired certificate. | expired certificate causes outage
    The retro is after the demo. | demo before retro
    The fire started during the night shift. | fire during night shift
    A red build implies a failed test. | red build implies failed test
    The new policy contradicts the handbook. | policy contradicts handbook
    Globex has its office in Leeds. | Globex located_in Leeds
    Globex's office is in Leeds. | Globex located_in Leeds
    The warehouse belongs to Nordic Freight. | Nordic Freight owns warehouse
    The billing service uses PostgreSQL. | billing service uses PostgreSQL
    The auth module was written by Ines. | Ines created auth module
    My manager is Sofia Reyes. | User knows Sofia Reyes
    Python is my favourite language. | User prefers Python
    I hate cilantro. | User not prefers cilantro
    Dana is responsible for the Q3 launch. | Dana responsible_for Q3 launch
    Ana is the CEO of Globex. | Ana works_at Globex
    I'm training for the Berlin marathon. | User takes_part_in Berlin marathon
    I'm allergic to peanuts. | User has_attribute peanuts
    I used to live in Dublin. | User related_to Dublin
""")


@pytest.mark.parametrize(("text", "link"), RELATIONS)
def test_relations(stated, text, link):
    assert link in links(stated(text))


def test_every_relation_type_has_an_example():
    assert {word for _, link in RELATIONS for word in link.split()} >= set(RelationType)


def test_triples_chain_through_a_name(stated):
    (statement,) = stated("My sister Ana works at Globex.")
    job, kinship = statement.triples
    assert (kinship.subject.name, kinship.predicate) == ("User", "has sister")
    assert kinship.object == job.subject
    assert (job.subject.name, job.subject.aliases) == ("Ana", ("User's sister",))
    assert (job.subject.type, job.predicate, job.object.type) == (
        "person",
        "works at",
        "organisation",
    )


def test_triples_chain_through_an_owner(stated):
    assert links(stated("My sister works at Globex.")) == {
        "User knows User's sister",
        "User's sister works_at Globex",
    }


@pytest.mark.parametrize(
    ("note", "expected", "facet"),
    table("""
    Works at Acme | User works at Acme | attribute
    Allergic to nuts | User is allergic to nuts | attribute
    Vegetarian | User is vegetarian | attribute
    Favourite colour: green | User's favourite colour is green | preference
    User prefers dark mode | User prefers dark mode | preference
    The user is a data scientist | User is a data scientist | attribute
    The user's dog is named Rex. | User's dog is named Rex | attribute
    Software engineer at Shopify | User is a software engineer at Shopify | attribute
    Doesn't like mushrooms | User does not like mushrooms | preference
    Prefers his coffee black | User prefers their coffee black | preference
    Lives in Oslo, works at Acme | User lives in Oslo; User works at Acme | attribute
    User accounts expire after 90 days. | User accounts expire after 90 days |
    """),
)
def test_a_note_may_be_a_fragment(noted, note, expected, facet):
    statements = noted(note)
    assert [statement.text for statement in statements] == expected.split("; ")
    assert {statement.facet or "" for statement in statements} == {facet}


def test_notes_do_not_explain_each_other(parser):
    notes = [Turn("user", "", text, SAID_AT) for text in ("Ana is a vet.", "She lives in Rome.")]
    assert [statement.sources for statement in parser.analyse(notes).statements] == [(0,)]
