from datetime import UTC, date, datetime, timedelta, timezone
from zoneinfo import ZoneInfo

import pytest

from memories.dates import find

LISBON = ZoneInfo("Europe/Lisbon")
WEDNESDAY = datetime(2023, 5, 24, 14, 30, tzinfo=LISBON)

# Text | first day | last day | precision
DAYS = """
I ran yesterday | 2023-05-23 | 2023-05-23 | day
We went out last night | 2023-05-23 | 2023-05-23 | day
I fell the day before yesterday | 2023-05-22 | 2023-05-22 | day
It lands the day after tomorrow | 2023-05-26 | 2023-05-26 | day
I saw her this morning | 2023-05-24 | 2023-05-24 | day
It broke earlier today | 2023-05-24 | 2023-05-24 | day
I quit two weeks ago | 2023-05-08 | 2023-05-14 | week
I quit a fortnight ago | 2023-05-08 | 2023-05-14 | week
I quit a couple of days ago | 2023-05-22 | 2023-05-22 | day
I quit a few days ago | 2023-05-19 | 2023-05-22 | day
I quit two or three months ago | 2023-02-01 | 2023-03-31 | month
I quit twenty-one days ago | 2023-05-03 | 2023-05-03 | day
I quit about 3 years ago | 2020-01-01 | 2020-12-31 | year
I quit a year and a half ago | 2021-11-01 | 2021-11-30 | month
I quit half a year ago | 2022-11-01 | 2022-11-30 | month
I was away for a year two months ago | 2023-03-01 | 2023-03-31 | month
I was there three years, and two days ago I quit | 2023-05-22 | 2023-05-22 | day
We dated for just over a year and three days ago we wed | 2023-05-21 | 2023-05-21 | day
I took a week two years ago | 2021-01-01 | 2021-12-31 | year
I'll go in a year and a half | 2024-11-01 | 2024-11-30 | month
We met a year ago today | 2022-05-24 | 2022-05-24 | day
I'm moving in three months | 2023-08-01 | 2023-08-31 | month
The exam is in ten days | 2023-06-03 | 2023-06-03 | day
It opens in two weeks' time | 2023-06-05 | 2023-06-11 | week
I retire five years from now | 2028-01-01 | 2028-12-31 | year
I was ill last week | 2023-05-15 | 2023-05-21 | week
I saw her last week | 2023-05-15 | 2023-05-21 | week
I am busy this week | 2023-05-22 | 2023-05-28 | week
It is the week after next | 2023-06-05 | 2023-06-11 | week
We hiked last weekend | 2023-05-20 | 2023-05-21 | weekend
We hiked this weekend | 2023-05-20 | 2023-05-21 | weekend
We hiked over the weekend | 2023-05-20 | 2023-05-21 | weekend
We'll hike this weekend | 2023-05-27 | 2023-05-28 | weekend
We'll hike next weekend | 2023-06-03 | 2023-06-04 | weekend
I start next month | 2023-06-01 | 2023-06-30 | month
I graduated last year | 2022-01-01 | 2022-12-31 | year
We marry next spring | 2024-03-01 | 2024-05-31 | season
We met last spring | 2022-03-01 | 2022-05-31 | season
We skied last winter | 2022-12-01 | 2023-02-28 | season
I'm going this summer | 2023-06-01 | 2023-08-31 | season
I'll enrol in the fall | 2023-09-01 | 2023-11-30 | season
We met in the summer of 2019 | 2019-06-01 | 2019-08-31 | season
I swam last Friday | 2023-05-19 | 2023-05-19 | day
I swam last Fri | 2023-05-19 | 2023-05-19 | day
I swam on Friday | 2023-05-19 | 2023-05-19 | day
I swam on Wednesday | 2023-05-17 | 2023-05-17 | day
I'll swim on Friday | 2023-05-26 | 2023-05-26 | day
See you Friday! | 2023-05-26 | 2023-05-26 | day
I fly next Monday | 2023-05-29 | 2023-05-29 | day
I fly next Thursday | 2023-06-01 | 2023-06-01 | day
I fly on Friday next week | 2023-06-02 | 2023-06-02 | day
I fly a week from Friday | 2023-06-02 | 2023-06-02 | day
On Friday, I flew home | 2023-05-19 | 2023-05-19 | day
I booked a table for Friday | 2023-05-26 | 2023-05-26 | day
The flight I booked leaves on Friday | 2023-05-26 | 2023-05-26 | day
I'm getting married on the 3rd of June | 2023-06-03 | 2023-06-03 | day
I got married on the 3rd of June | 2022-06-03 | 2022-06-03 | day
It is on the twenty-first of June | 2023-06-21 | 2023-06-21 | day
The party is June 3 | 2023-06-03 | 2023-06-03 | day
It shipped Sat, Jan. 7, 2023 | 2023-01-07 | 2023-01-07 | day
It was on 29 February | 2020-02-29 | 2020-02-29 | day
Rent is due on the 3rd | 2023-06-03 | 2023-06-03 | day
I paid on the 31st | 2023-03-31 | 2023-03-31 | day
I moved in March | 2023-03-01 | 2023-03-31 | month
i moved in march | 2023-03-01 | 2023-03-31 | month
I will move in March | 2024-03-01 | 2024-03-31 | month
I moved in March last year | 2022-03-01 | 2022-03-31 | month
I moved last May | 2022-05-01 | 2022-05-31 | month
Joined Sept 2021 | 2021-09-01 | 2021-09-30 | month
I was born in 1987 | 1987-01-01 | 1987-12-31 | year
I left in early March | 2023-03-01 | 2023-03-10 | month
It ships mid-June | 2023-06-11 | 2023-06-20 | month
It is due by the end of the month | 2023-05-21 | 2023-05-31 | month
I left in late 2019 | 2019-09-01 | 2019-12-31 | year
I'll call early next week | 2023-05-29 | 2023-05-30 | week
I left earlier this year | 2023-01-01 | 2023-05-24 | year
I go in the first week of July | 2023-07-01 | 2023-07-07 | week
I went home for Christmas | 2022-12-25 | 2022-12-25 | day
We met two days before Christmas | 2022-12-23 | 2022-12-23 | day
We met on New Year’s Eve | 2022-12-31 | 2022-12-31 | day
We met at Easter | 2023-04-09 | 2023-04-09 | day
I'm hosting this Thanksgiving | 2023-11-23 | 2023-11-23 | day
We launch in Q3 | 2023-07-01 | 2023-09-30 | season
Sales fell last quarter | 2023-01-01 | 2023-03-31 | season
Signed 2021-11-05. | 2021-11-05 | 2021-11-05 | day
Signed 25/12/2021 | 2021-12-25 | 2021-12-25 | day
Signed 12/25/2021 | 2021-12-25 | 2021-12-25 | day
I'm away from 3 to 7 June | 2023-06-03 | 2023-06-07 | day
I'm away June 3–7 | 2023-06-03 | 2023-06-07 | day
I'm staying from 20 May to 2 June | 2023-05-20 | 2023-06-02 | day
I was away from 28 December to 3 January | 2022-12-28 | 2023-01-03 | day
I was there between March and May 2020 | 2020-03-01 | 2020-05-31 | month
I taught from 2015 to 2019 | 2015-01-01 | 2019-12-31 | year
I'll be away from Monday to Friday | 2023-05-29 | 2023-06-02 | day
I lost weight over the past two weeks | 2023-05-10 | 2023-05-24 | day
I live here since October | 2022-10-01 | 2022-10-31 | month
I run every day until Friday | 2023-05-26 | 2023-05-26 | day
We put it on the market in April | 2023-04-01 | 2023-04-30 | month
I booked a flight to Rome on June 10 | 2023-06-10 | 2023-06-10 | day
I booked it in March | 2023-03-01 | 2023-03-31 | month
I finished a book in October | 2022-10-01 | 2022-10-31 | month
I'm recovering from the surgery in March | 2023-03-01 | 2023-03-31 | month
I said I'd send it by Friday | 2023-05-26 | 2023-05-26 | day
I'm meeting Tom Friday | 2023-05-26 | 2023-05-26 | day
In 2020 things changed | 2020-01-01 | 2020-12-31 | year
I land tomorrow at 12 in the evening | 2023-05-25 | 2023-05-25 | day
I call tomorrow at 3pm EST | 2023-05-25 | 2023-05-25 | day
"""

NOT_DATES = """
May I ask something?
This may take a while, and these 3 may fail
Those who come in may sit
We march at dawn, and this march matters
Sat down in the sun
Wait a second
I was hurt after the fall
The pipe might spring a leak
April and June are my sisters
I had lunch with August
It was painted by June
I got a card from April
A novel by May Sinclair
I told April 3 times
We stayed in June's flat
I love Black Friday deals
We went to Taco Tuesday
I watched Friday Night Lights
I had a cat called Tuesday
Friday is my favourite day
I read USA Today
They played "Yesterday"
Upgrade to v2.3.1
We run version 1.13.2020
Add 3/4 cup of milk
It is due 03/04/2023
It costs 2000 dollars
Say it in 2000 words
Prices run from 1500 to 2000 euros
Meet in room 1999
I used Windows 2000
See logs/2023-05-01/app
I stayed for two weeks
I have been ill for the past two weeks
I built it in three months
I haven't seen her in two years
I can do it in two days
It was the last day of the trip
It was my last year at school
It was her last week at work
The next day we left, and the next week too
I moved recently, and someday I will again
I live on the 3rd floor
I swim every Monday
I swim on Tuesdays at 7pm
I usually travel in March
I swim in the summer
I work from Monday to Friday
I wake up at 6am
We meet on the first Monday of every month
I bought a Christmas tree on Easter Island
I live at 12 May Street
It rains a lot in November
I love Paris in April
I drive an Audi Q3
It happened on 30 February 2023
It is hard in today's world
See logs/2023-05-01T10:00/app
I ate 1.5 hours ago
I ate two or three hours ago
I ate half a minute ago
I ate a quarter of an hour ago
I ate 2 hours 30 minutes ago
I'll go in an hour and a half
I quit 2 years and 3 months ago
I quit between 2 and 3 weeks ago
I'll go in 2 years and 3 months
It was built 10,000 years ago
It was built a hundred and twenty years ago
"""


def rows(table):
    return [line.split(" | ") for line in table.strip().splitlines()]


def rewritten(text, said_at=WEDNESDAY):
    for mention in reversed(find(text, said_at)):
        text = text[: mention.start_char] + mention.wording + text[mention.end_char :]
    return text


@pytest.mark.parametrize(("text", "first", "last", "precision"), rows(DAYS))
def test_days_are_resolved_at_their_own_precision(text, first, last, precision):
    [mention] = find(text, WEDNESDAY)
    period = mention.period
    assert (period.start.date(), period.end.date() - timedelta(1), period.precision) == (
        date.fromisoformat(first),
        date.fromisoformat(last),
        precision,
    )


@pytest.mark.parametrize("text", NOT_DATES.strip().splitlines())
def test_a_lookalike_gives_no_date(text):
    assert find(text, WEDNESDAY) == []


@pytest.mark.parametrize(
    ("text", "start", "precision"),
    [
        ("I fly at 3pm tomorrow", "2023-05-25T15:00", "hour"),
        ("I fly tomorrow at 3:45 p.m.", "2023-05-25T15:45", "minute"),
        ("I fly at 09:15 on 3 June", "2023-06-03T09:15", "minute"),
        ("I fly on Friday at noon", "2023-05-26T12:00", "hour"),
        ("We eat tonight at 8", "2023-05-24T20:00", "hour"),
        ("I fly at seven tomorrow morning", "2023-05-25T07:00", "hour"),
        ("I'll call at 5pm", "2023-05-24T17:00", "hour"),
        ("I ate two hours ago", "2023-05-24T12:00", "hour"),
        ("I'm leaving in 20 minutes", "2023-05-24T14:50", "minute"),
        ("It failed at 2023-05-01T10:00:30Z", "2023-05-01T11:00", "minute"),
    ],
)
def test_times_of_day(text, start, precision):
    [mention] = find(text, WEDNESDAY)
    assert mention.period.start == datetime.fromisoformat(start).replace(tzinfo=LISBON)
    assert mention.period.precision == precision


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I ran yesterday.", "I ran on 23 May 2023."),
        ("I ran on Friday.", "I ran on 19 May 2023."),
        ("I ran last night.", "I ran on the night of 23 May 2023."),
        ("I moved in last week.", "I moved in in the week of 15 May 2023."),
        ("I left in March.", "I left in March 2023."),
        ("I left at the end of March.", "I left in late March 2023."),
        ("I left a few years ago.", "I left between 2018 and 2021."),
        ("I fly at 3pm tomorrow.", "I fly at 15:00 on 25 May 2023."),
        ("I'm moving in three months.", "I'm moving in August 2023."),
        ("We skied last winter.", "We skied in the winter of 2022–2023."),
        ("I have run since last year.", "I have run since 2022."),
        ("I need it by Friday.", "I need it by 26 May 2023."),
        ("I'm away until June.", "I'm away until June 2023."),
        ("I'm away between 3 and 7 June.", "I'm away from 3 June 2023 to 7 June 2023."),
        ("I booked it for tomorrow.", "I booked it for 25 May 2023."),
        ("My birthday is June 3.", "My birthday is on 3 June."),
        ("I missed the 5 May meeting.", "I missed the 5 May 2023 meeting."),
        ("It ends 1,000 days after Christmas.", "It ends 1,000 days after 25 December 2023."),
        ("Yesterday was hard.", "23 May 2023 was hard."),
        (
            "I left in March and I'll return in March.",
            "I left in March 2023 and I'll return in March 2024.",
        ),
        ("I fly tomorrow, and will land at 5pm.", "I fly on 25 May 2023, and will land at 5pm."),
        ("İstanbul 🙂 was hot last month", "İstanbul 🙂 was hot in April 2023"),
    ],
)
def test_the_wording_can_stand_in_the_mentions_place(text, expected):
    assert rewritten(text) == expected


@pytest.mark.parametrize(("tense", "day"), [("past", 19), ("present", 26), ("future", 26)])
def test_a_given_tense_overrules_the_clause(tense, day):
    [mention] = find("I swam on Friday", WEDNESDAY, tense)
    assert mention.period.start.day == day


def test_a_change_of_day_is_not_a_range():
    mentions = find("The call will move from Monday to Friday", WEDNESDAY)
    assert [each.period.end - each.period.start for each in mentions] == [timedelta(1)] * 2


def test_yesterday_depends_on_the_zone():
    late = datetime(2023, 5, 24, 23, 30, tzinfo=UTC)
    assert rewritten("yesterday", late) == "on 23 May 2023"
    assert rewritten("yesterday", late.astimezone(timezone(timedelta(hours=9)))) == "on 24 May 2023"


@pytest.mark.parametrize(
    ("zone", "day", "hours"),
    [
        ("Europe/Lisbon", "2023-03-26", 23),
        ("Europe/Lisbon", "2023-10-29", 25),
        ("America/Santiago", "2023-09-03", 23),  # a day with no midnight
    ],
)
def test_a_day_is_as_long_as_the_clocks_made_it(zone, day, hours):
    [mention] = find(day, WEDNESDAY.astimezone(ZoneInfo(zone)))
    assert mention.period.end.timestamp() - mention.period.start.timestamp() == hours * 3600


@pytest.mark.parametrize("zone", ["Australia/Sydney", "America/Sao_Paulo", "Africa/Johannesburg"])
def test_seasons_turn_round_in_the_south(zone):
    [mention] = find("next summer", WEDNESDAY.astimezone(ZoneInfo(zone)))
    assert mention.period.start.date() == date(2023, 12, 1)
