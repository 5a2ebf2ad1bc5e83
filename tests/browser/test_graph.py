import pytest
from playwright.sync_api import expect

from tenants.models import Role
from tests.graph.hub import make_hub
from tests.graph.viewer import Viewer, person, term

MARKUP = "<img src=x onerror=alert(1)> {{ 7|add:7 }}"
# Cytoscape registers itself on its container.
CY = "document.getElementById('graph-canvas')._cyreg.cy"


@pytest.fixture
def ann(cast):
    return Viewer(cast, cast.owner, user_id="ann")


def drawn(page):
    expect(page.locator("#graph")).to_have_attribute("aria-busy", "false")
    return sorted(page.evaluate(f"{CY}.nodes().map(node => node.style('label'))"))


def button(page, name):
    return page.locator("#graph").get_by_role("button", name=name, exact=True)


def tab_to(page, name):
    """With the keyboard alone, and then press it."""
    target = button(page, name).first
    expect(target).to_be_visible()
    for _ in range(20):
        if target.evaluate("target => target === document.activeElement"):
            return page.keyboard.press("Enter")
        page.keyboard.press("Tab")
    raise AssertionError(f"Tab does not reach '{name}'.")


def test_an_owner_edits_the_graph_by_keyboard(sign_in, ann):
    ann.tell(person("Ana"), "works at", term("Globex", "organisation"))
    ann.tell(person("Annie"), "lives in", term("Lisbon", "place"))
    page = sign_in()
    page.goto("/admin/graph/")
    heading, done = page.locator(".graph-name"), page.locator("#graph-done")
    assert drawn(page) == ["Ana", "Annie", "Globex", "Lisbon"]

    page.get_by_label("Search entities").focus()
    tab_to(page, "Ana person")
    expect(page.get_by_role("link", name="Ana works at Globex")).to_be_visible()
    page.keyboard.press("Escape")
    expect(button(page, "Ana person")).to_be_focused()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(heading).to_have_text("Annie")

    tab_to(page, "Merge")
    expect(page.get_by_label("Find by name")).to_be_focused()
    page.keyboard.type("ana")
    expect(page.locator("#graph").get_by_role("radio")).to_have_count(1)
    for key in ("Tab", "Space", "Enter"):
        page.keyboard.press(key)
    expect(heading).to_have_text("Ana")
    assert drawn(page) == ["Ana", "Globex", "Lisbon"]

    tab_to(page, "Edit")
    page.get_by_label("Name", exact=True).fill("Globex")
    page.keyboard.press("Enter")
    expect(page.locator("#graph-panel").get_by_role("alert")).to_contain_text("has this name")
    page.get_by_label("Name", exact=True).fill("Ana Silva")
    page.keyboard.press("Enter")
    expect(done).to_have_text("The entity was saved.")
    assert drawn(page) == ["Ana Silva", "Globex", "Lisbon"]

    tab_to(page, "works at Globex")
    expect(heading).to_contain_text("works at")
    tab_to(page, "Delete")
    expect(button(page, "Cancel")).to_be_focused()
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Enter")
    expect(done).to_have_text("The relation was deleted.")
    assert ann.said() == ["Ana Silva lives in Lisbon"]


def test_a_reviewer_chooses_searches_and_clicks_and_markup_stays_text(sign_in, cast, ann):
    marked = Viewer(cast, cast.owner, user_id=MARKUP)
    marked.tell(person("Bo"), "<b>adores</b>", MARKUP)
    marked.tell(person("Cy"), "lives in", term("Oslo", "place"))
    ann.tell("Ana", "likes", "tea")
    page = sign_in(Role.REVIEWER)
    page.goto("/admin/graph/")
    page.locator("#graph-whose summary").click()
    page.get_by_role("link", name=MARKUP).click()
    page.wait_for_url("**/?subject=*")
    expect(page.locator("#graph-entities")).to_contain_text(MARKUP)
    assert drawn(page) == ["<img src=x onerror=alert(1)…", "Bo", "Cy", "Oslo"]

    page.get_by_label("Type of entity").select_option("place")
    expect(page.locator("#graph-entities li")).to_have_text(["Cyperson", "Osloplace"])
    page.get_by_label("Search entities").fill("zebra")
    button(page, "Clear the filters").click()
    expect(page.locator("#graph-entities li")).to_have_count(4)

    place = page.evaluate(f"id => {CY}.$id(id).renderedPosition()", marked.entity(MARKUP)["id"])
    page.locator("#graph-canvas").click(position=place)
    expect(page.locator(".graph-name")).to_have_text(MARKUP)
    expect(page.locator("[data-relations]")).to_contain_text("<b>adores</b>")
    expect(page.locator("#graph :is(img, b, [data-form])")).to_have_count(0)
    page.reload()
    expect(page.locator(".graph-name")).to_have_text(MARKUP)


def test_a_hub_of_ten_thousand_relations_is_drawn_a_page_at_a_time(sign_in, ann):
    hub = make_hub(ann, 10_000)
    page = sign_in()
    page.goto(f"/admin/graph/?entity={hub['id']}")
    expect(page.locator("[data-relation-count]")).to_have_text("10,000")
    first = drawn(page)
    assert (len(first), "Crate 0" in first, "Crate 50" in first) == (41, True, False)
    for left in range(9_960, 9_660, -40):
        button(page, f"{left:,} more relations").click()
    expect(page.locator("[data-relations] li")).to_have_count(360)
    last = drawn(page)
    assert (len(last), "Depot" in last) == (300, True)


def test_names_are_drawn_whole_where_they_fit_and_stay_in_a_narrowed_window(sign_in, ann):
    ann.tell(person("Ana"), "runs", term("Rotterdam marathon", "event"))
    ann.tell(person("Ana"), "visits", term("Llanfairpwllgwyngyll station", "place"))
    page = sign_in()
    page.goto("/admin/graph/")
    assert drawn(page) == ["Ana", "Llanfairpwllgwyn…", "Rotterdam marathon"]
    page.set_viewport_size({"width": 360, "height": 700})
    page.wait_for_function(f"() => {CY}.elements().renderedBoundingBox().x2 <= 360")
