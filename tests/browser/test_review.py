from playwright.sync_api import expect

from reflection.models import Conflict
from tenants.models import Role
from tests.console import open_conflict
from tests.reflection.conflicting import LYON, PARIS, state

QUEUE = "/admin/reflection/conflict/"
MARKUP = "<img src=x onerror=alert(1)>{{ 7|add:7 }}</textarea>"


def pair(cast, earlier, later, user_id="ann"):
    sides = state(cast.owner, earlier, 1, user_id), state(cast.owner, later, 2, user_id)
    return open_conflict(cast, *sides)


def go(page, key):
    with page.expect_navigation():
        page.keyboard.press(key)


def outcomes(cast):
    return [each.outcome for each in cast.rows(Conflict)]


def test_conflicts_are_resolved_and_undone_by_keyboard_alone(sign_in, cast):
    pair(cast, "I like tea.", "I hate tea.")
    pair(cast, PARIS, LYON)
    page = sign_in(Role.REVIEWER)
    page.goto(QUEUE)
    marked = page.locator("mark")
    go(page, "s")
    expect(marked).to_have_text(["Paris", "Lyon"])
    go(page, "j")
    expect(marked).to_have_text(["like", "hate"])
    go(page, "k")

    page.keyboard.press("w")
    page.keyboard.type("1 or 2, both by mistake")
    page.keyboard.press("Escape")
    go(page, "2")
    expect(marked).to_have_text(["like", "hate"])
    decided = cast.rows(Conflict)[1]
    assert (decided.outcome, decided.note) == ("keep_later", "1 or 2, both by mistake")
    go(page, "z")
    expect(marked).to_have_text(["Paris", "Lyon"])
    assert outcomes(cast) == ["", ""]

    page.keyboard.press("m")
    page.keyboard.type(" And 1 flat in Paris.")
    go(page, "Control+Enter")
    go(page, "b")
    expect(page.get_by_text("All clear")).to_be_visible()
    assert outcomes(cast) == ["keep_both", "merge"]

    page.goto(f"{QUEUE}?status=resolved")
    page.keyboard.press("j")
    go(page, "Enter")
    expect(page.get_by_role("link", name=f"{LYON} And 1 flat in Paris.")).to_be_visible()
    go(page, "u")
    assert outcomes(cast) == ["keep_both", ""]


def test_markup_shows_as_text_and_a_bulk_decision_is_undone_whole(sign_in, cast):
    pair(cast, PARIS, LYON)
    pair(cast, f"{MARKUP} one", f"{MARKUP} two", MARKUP)
    page = sign_in(viewport={"width": 360, "height": 700})
    page.goto(QUEUE)
    expect(page.locator(".review-texts").first).to_contain_text(f"{MARKUP} one")
    go(page, "s")
    expect(page.locator(".review-side").last).to_contain_text(f"{MARKUP} two")
    expect(page.get_by_label("The new text")).to_have_value(f"{MARKUP} two")
    page.keyboard.press("n")
    page.keyboard.type(MARKUP)
    go(page, "Control+Enter")
    expect(page.locator(".console-list")).to_contain_text(MARKUP)
    assert page.evaluate("document.documentElement.scrollWidth") == 360

    go(page, "q")
    for key in "jxjx":
        page.keyboard.press(key)
    expect(page.get_by_text("2 selected")).to_be_visible()
    page.get_by_label("What to do").select_option("keep_both")
    page.get_by_label("Why").focus()
    go(page, "Enter")
    expect(page.get_by_role("status")).to_contain_text("Decided 2 of 2.")
    go(page, "z")
    assert outcomes(cast) == ["", ""]
