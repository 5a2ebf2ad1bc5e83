import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memories.summaries import abstractive, count_words, summarise
from memories.text.sentences import sentences

TOPICS = {
    "orchard": "apples pruning blossom grafting cider",
    "harbour": "ferries dredging cranes moorings tides",
    "library": "lending catalogue shelving archives readers",
    "clinic": "nurses vaccines waiting referrals pharmacy",
}
REMARKS = ["rose sharply", "cost less than planned", "drew complaints", "will be reviewed in May"]
REPORT = [
    " ".join(f"At the {place}, work on {matter} {remark} this year." for remark in REMARKS)
    for place, matters in TOPICS.items()
    for matter in matters.split()
]


class Scripted:
    name = "scripted"

    def __init__(self, summary):
        self.summary, self.calls = summary, []

    def ask(self, task, data, reply, *, purpose):
        self.calls.append((task, data))
        return reply(summary=self.summary)


@pytest.mark.parametrize("words", [50, 120, 500])
def test_summary_comes_near_its_length(words):
    assert words * 0.8 <= len(summarise(REPORT, words=words).split()) <= words


def test_whole_sentences_keep_their_order_and_cover_the_source():
    summary = summarise(REPORT, words=60)
    places = [" ".join(REPORT).index(sentence) for sentence in sentences(summary)]
    assert places == sorted(places)
    assert all(topic in summary for topic in TOPICS)


def test_focus_takes_most_of_the_room():
    taken = list(sentences(summarise(REPORT, words=60, focus="the harbour")))
    assert sum("harbour" in sentence for sentence in taken) > len(taken) / 2


def test_focus_that_matches_nothing_changes_nothing():
    assert summarise(REPORT, words=60, focus="zeppelins") == summarise(REPORT, words=60)


def test_turns_keep_their_speaker_and_lose_their_small_talk():
    turns = [
        "Ana: Hi Ben! How are you? I moved to Porto in March. My new flat overlooks the river.",
        "Ben: Wow, that's great! Thanks for telling me. I start at the observatory on Monday.",
        "Ana: ok, bye",
    ]
    summary = summarise(turns, words=50)
    assert summary.splitlines() == [
        "Ana: I moved to Porto in March.",
        "Ana: My new flat overlooks the river.",
        "Ben: I start at the observatory on Monday.",
    ]
    assert summarise([summary], words=50) == summary


def test_repeats_and_boilerplate_are_left_out_but_a_denial_is_not():
    passages = [
        "The bridge opens in June.",
        "© 2026 Acme. All rights reserved.",
        "In June the bridge opens.",
        "The bridge does not open in June.",
    ]
    assert summarise(passages, words=50) == f"{passages[0]} {passages[3]}"


def test_chinese_is_measured_without_spaces():
    text = "".join(f"第{n}号仓库今年新增了{n * 7}台冷藏设备。" for n in range(1, 80))
    summary = summarise([text], words=50)
    assert 40 <= count_words(summary) <= 50
    assert len(summary) < 150
    assert summary.endswith("。")


def test_text_without_full_stops_is_cut():
    summary = summarise([" ".join(f"word{n}" for n in range(400))], words=50)
    assert len(summary.split()) == 50


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.text() | st.sampled_from([*REPORT, "Hi!", "```a```"])), st.integers(1, 60))
def test_any_text_gives_a_summary_within_the_limit(passages, words):
    summary = summarise(passages, words=words)
    assert len(summary.split()) <= count_words(summary) <= words
    assert bool(summary) == any(passage.strip() for passage in passages)


def test_abbreviations_do_not_end_sentences():
    text = "Dr. J. Okafor paid 3.50 for pens, ink, etc. at noon. then left. 好。次"
    assert list(sentences(text)) == [
        "Dr. J. Okafor paid 3.50 for pens, ink, etc. at noon.",
        "then left.",
        "好。",
        "次",
    ]


def test_model_that_writes_too_much_is_cut_after_a_sentence():
    model = Scripted("The harbour was dredged in spring. " * 30)
    assert summarise(REPORT, words=20, model=model) == model.summary[:104]


def test_model_reads_all_of_a_long_source_in_parts_and_only_as_data():
    source = " ".join(f"Crate {n} held pears." for n in range(3_000))
    model = Scripted("Pears came in crates.")
    assert summarise([source], words=50, focus="quinces", model=model) == model.summary
    *parts, last = [data["passages"] for _, data in model.calls]
    assert " ".join(" ".join(part) for part in parts) == source
    assert all(count_words(" ".join(part)) <= abstractive.WORDS_PER_CALL for part in parts)
    assert last == [model.summary] * len(parts)
    assert not any("pears" in task or "quinces" in task for task, _ in model.calls)


def test_blank_reply_does_not_fit_the_schema():
    with pytest.raises(ValueError, match="blank"):
        abstractive.Summary(summary=" \x00")
