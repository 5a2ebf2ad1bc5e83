import struct

import pytest

from memories.text import analyse, query_terms, speaker_key


def stored_terms(content):
    return {key for part in analyse(content) for (key,) in struct.iter_unpack("<I", part.terms)}


def share_matched(query, content):
    terms, stored = query_terms(query), stored_terms(content)
    return sum(weight for key, weight in terms.items() if key in stored) / sum(terms.values())


@pytest.mark.parametrize(
    ("query", "content"),
    [
        ("running", "She runs daily"),
        ("What did I buy?", "Bought a kettle"),
        ("favorite color", "My favourite colour"),
        ("sister", "my sister’s flat"),
        ("cafe zurich", "A CAFÉ in Zürich"),
        ("strasse", "Hauptbahnhof Straße"),
        ("lodz", "Born in Łódź"),
        ("abc123", "ＡＢＣ１２３"),
        ("cooperate", "co\u00adoperate"),
        ("email", "Send an e-mail"),
        ("e1234", "It failed (E1234)."),
        ("2.3.1", "Upgrade to v2.3.1."),
        ("AB12", "Seat AB-12"),
        ("max_retries", "Set MAX_RETRIES=3"),
        ("retries", "Set max_retries"),
        ("kim@example.org", "Write to <Kim@example.org>."),
        ("C++", "Codes in c++ at work"),
        ("猫", "我养了一只猫"),
        ("北京", "我去年搬到北京了"),
        ("コーヒー", "毎朝ｺｰﾋｰを飲みます"),
        ("python", "我用Python写代码"),
        ("서울", "저는 서울에서 살아요"),
        ("แมว", "ฉันมีแมวสองตัว"),
        ("किताब", "मेरी किताब नई है"),
        ("кошка", "Кормлю кошку"),
        ("елка", "Ёлка"),
        ("كتب", "كَتَبَ"),
        ("🎉", "We did it 🎉"),
        ("The Who", "The Who"),
        ("the who", "Saw The Who in Leeds"),
        ("to be or not to be", "To be, or not to be"),
        ("Is Will coming?", "Will is coming"),
    ],
)
def test_a_query_matches_another_form_of_its_words(query, content):
    assert share_matched(query, content) == 1


@pytest.mark.parametrize(
    ("query", "content"),
    [
        ("E1234", "E1235"),
        ("v2.3.1", "v2.3.10 and v2.1.3"),
        ("C++", "C#"),
        ("Where is the key?", "Where is the cat?"),
        ("काम", "कम"),
        ("ガス", "カス"),
        ("ข้าว", "ขาว"),
        ("달", "다"),
    ],
)
def test_different_words_stay_different(query, content):
    assert share_matched(query, content) < 0.6


def test_an_identifier_outweighs_the_words_around_it():
    assert share_matched("fix for error E1234", "E1234") > 0.5


def test_terms_keep_their_repeats_and_their_stored_form():
    # Stored rows hold these keys: a change here needs every memory to be analysed again.
    assert analyse("Dogs and a dog")[0].terms == struct.pack("<2I", 2167159165, 2167159165)


def test_a_speaker_has_one_key_however_the_name_is_written():
    assert speaker_key("José  Ruiz") == speaker_key(" jose ruiz") != speaker_key("Jose")
    assert all(0 < abs(speaker_key(f"name {number}")) < 2**31 for number in range(200))
    assert speaker_key(None) == speaker_key(" ") == 0
