from datetime import UTC, datetime, timedelta, timezone
from zoneinfo import ZoneInfo

from hypothesis import given, settings
from hypothesis import strategies as st

from memories.dates import find, recurrence

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=500)

WORDS = (
    "on in at by since until from to between and the of last next this every early end mid- ago a"
    " few two 0 3 29 31st 999 2019 day days week weekend month years decades hours Friday May"
    " February winter Q3 Easter yesterday tonight 3pm 1:30am 9999-12-31 2023-10-29T01:30 was will"
    " before after earlier first , - 's ٣ İ"
)
texts = st.lists(st.sampled_from(WORDS.split()), max_size=12).map(" ".join) | st.text()
zones = st.sampled_from(
    [UTC, timezone(timedelta(hours=-23)), ZoneInfo("Europe/Lisbon"), ZoneInfo("Pacific/Apia")]
)
any_moment = st.datetimes(timezones=zones) | st.sampled_from(
    [datetime.min.replace(tzinfo=UTC), datetime.max.replace(tzinfo=UTC)]
)
modern = st.dates(datetime(2013, 1, 1, tzinfo=UTC).date(), datetime(2060, 1, 1, tzinfo=UTC).date())
moments = st.builds(datetime.combine, modern, st.times(), zones)
partial_dates = st.sampled_from(["on Friday", "in March", "on 29 February", "at Easter", "in Q3"])


@settings(seeded, max_examples=2000)
@given(texts, any_moment, st.sampled_from([None, "past", "present", "future"]))
def test_mentions_are_ordered_apart_and_never_empty(text, said_at, tense):
    end = 0
    for mention in find(text, said_at, tense):
        assert end <= mention.start_char < mention.end_char <= len(text)
        assert mention.period.start < mention.period.end
        end = mention.end_char
    assert (recurrence(text) or "").lower() in text.lower()


@seeded
@given(partial_dates, moments)
def test_a_partial_date_lies_the_way_of_its_tense(text, said_at):
    [past], [future] = find(text, said_at, "past"), find(text, said_at, "future")
    assert past.period.start <= said_at < future.period.end


@seeded
@given(
    partial_dates
    | st.sampled_from(["yesterday", "last month", "late next year", "3:30pm tomorrow"]),
    moments,
    st.integers(1, 3000),
)
def test_the_wording_means_the_same_years_later(text, said_at, days_later):
    [mention] = find(text, said_at)
    [again] = find(mention.wording, said_at + timedelta(days_later))
    assert again.period.start == mention.period.start
    assert again.period.end == mention.period.end


def test_a_very_long_text_is_read_to_its_end():
    text = "I ran yesterday and then " * 4000
    assert len(find(text, datetime(2023, 5, 24, tzinfo=UTC))) == 4000
