"""Model-labelled pairs."""

import pytest

from reflection.sameness import say_the_same


def pairs(listing):
    return [tuple(line.strip().split(" | ")) for line in listing.strip().splitlines()]


SAME = pairs("""
    Prefers aisle seats | The user prefers an aisle seat
    Ana's working on a novel | Ana is working on a novel
    Prefers to be contacted by e-mail | The customer prefers to be contacted by e-mail
    Prefers aisle seats | She likes aisle seats best
    I prefer aisle seats. | User has a preference for aisle seats
    Has two cats | She's got 2 cats.
    Doesn't eat pork | I do not eat pork
    By the way, I live in Leeds | The user resides in Leeds.
    The user mentioned that they work for Initech | Is employed at Initech
    Swims on Mondays | Every Monday, she swims
    Flew from Oslo to Rome | Flew to Rome from Oslo
    Dara wrote the report | The report was written by Dara
    Dara manages the billing team | The billing team is managed by Dara
    Favourite colour is green | Green is her favorite color
    Is allergic to peanuts | User has a peanut allergy
    Likes tea and coffee | Enjoys coffee and tea
    My birthday is on May 5th | The user's birthday is the fifth of May
    Has a sister named Ines | Her sister's name is Ines
    Ines is my sister | User's sister is Ines
    Has no children | I don't have any kids
    Loves hiking | I really enjoy hiking!
    Likes to swim | Is fond of swimming
    Hates cilantro | Can't stand cilantro
    The budget is $12,000 | Note: the budget is 12000 dollars
    Stand-up is at 9:00 a.m. | The stand up is at 9am
    Bought a bike in 2021 | In 2021 I purchased a bicycle
    Is a nurse | Works as a nurse
    Is thirty-four years old | I'm 34 years old
    Walks her dog daily | I walk my dog every day
    Works at Globex as a nurse | The user works as a nurse at Globex
    Swims three times a week | To repeat, I swim 3 times per week
    Vive en Madrid. | vive en Madrid!
""")
DIFFERENT = pairs("""
    Likes tea | Likes coffee
    The dose is 5 mg | The dose is .5 mg
    Alert when status = 200 | Alert when status != 200
    Runs if ready | Runs if !ready
    The gap is 6" wide | The gap is 6 wide
    Likes tea | Hates tea
    Likes tea | Does not like tea
    Likes tea | Liked tea
    Likes tea | Likes green tea
    Likes tea | Likes tea best
    Likes tea | Likes tea?
    He likes tea | She likes tea
    Her sister is a vet | Her brother is a vet
    Her sister is a vet | Is a vet
    Was a nurse | Is a nurse
    Will move to Leeds | Moved to Leeds
    May move to Leeds | Will move to Leeds
    Dara manages Omar | Omar manages Dara
    Dara manages Omar | Dara is managed by Omar
    Dara owes the user 5 euros | The user owes Dara 5 euros
    Dara is Omar's boss | Omar is Dara's boss
    Flew from Oslo to Rome | Flew from Rome to Oslo
    Prefers tea to coffee | Prefers coffee over tea
    Likes tea but not coffee | Likes coffee but not tea
    Has 2 cats and 3 dogs | Has 3 cats and 2 dogs
    Has two cats | Has three cats
    Has a cat | Has cats
    Has a few friends | Has few friends
    Order 1042 has shipped | Order 1024 has shipped
    The dose is 1.5 mg | The dose is 15 mg
    The freezer is at -5 | The freezer is at 5
    The fee is $5 | The fee is €5
    Takes vitamin A daily | Takes vitamin daily
    Codes in C++ | Codes in C
    Meets Dara on 5 May | Meets Dara on 6 May
    Swims on Monday | Swims on Mondays
    Runs at 6am | Runs at 6pm
    Moved the call on Monday to Friday | Moved the call on Friday to Monday
    Swims on Monday at 5pm and on Friday at 6pm | Swims on Friday at 5pm and on Monday at 6pm
    Loves Turkey | The user loves turkey
    Prefers Adams | Prefers Adam
    Loves Dara | Likes Dara
    Loves her children | Loves children
    I walked her dog | I walked my dog
    Dara sold her car | Dara sold my car
    Dogs are animals | Animals are dogs
    Is bored | Is boring
    Always drinks tea | Never drinks tea
    Only eats fish | Eats fish
    Used to smoke | Smokes
    No longer smokes | Smokes
    Dara said that the user is late | The user is late
    Has a severe peanut allergy | Is allergic to peanuts
    Works in the US | Works in IT
    Email is a.b@example.com | Email is ab@example.com
    User accounts expire in a month | Accounts expire in a month
    User 12 is blocked | 12 is blocked
    They live in Rome | I live in Rome
    The parcel was delivered by Friday | Friday delivered the parcel
    Is working on the roof | Works on the roof
    我喜欢茶 | 我不喜欢茶
    Él ama a Inés | Inés ama a él
""")


@pytest.mark.parametrize(("first", "second"), SAME)
def test_a_rewording_says_the_same(first, second):
    assert say_the_same(first, second)
    assert say_the_same(second, first)


@pytest.mark.parametrize(("first", "second"), DIFFERENT)
def test_a_change_of_meaning_does_not(first, second):
    assert not say_the_same(first, second)
    assert not say_the_same(second, first)


def test_a_long_text_must_match_word_for_word():
    text = "She likes tea. " * 5_000
    assert say_the_same(text, text.upper())
    assert not say_the_same(text, text + "Not coffee.")
