import threading

from playwright.sync_api import expect

from memories.models import Memory
from tests.model_server import streamed_reply

MARKUP = "<img src=x onerror=alert(1)> {{ 7|add:7 }}"


def open_as(page, agent):
    page.goto("/admin/playground/")
    page.get_by_label("Act as the agent").select_option(label=agent)
    page.get_by_label("End user").fill("ann")


def say(page, text):
    page.get_by_role("textbox", name="Message").fill(text)
    page.keyboard.press("Enter")


def test_a_search_shows_scores_signals_and_the_block_of_the_chosen_agent(sign_in, cast):
    memory = cast.owner.remember(f"Prefers aisle seats {MARKUP}", user_id="ann")
    cast.stranger.remember("Wants seats with legroom", user_id="ann")
    page = sign_in()
    open_as(page, "owner")
    page.get_by_label("Query").fill("aisle seats")
    page.keyboard.press("Enter")
    result = page.locator(".playground-results > li")
    expect(result).to_contain_text(MARKUP)
    expect(result.get_by_role("link")).to_have_attribute(
        "href", f"/admin/memories/memory/{memory['id']}/"
    )
    assert result.locator(".playground-bar > i").first.bounding_box()["width"] > 20
    expect(page.get_by_label("Context block")).to_contain_text("Prefers aisle seats")
    expect(page.get_by_label("Context block")).to_contain_text("of 2,000 tokens")
    expect(page.locator("#playground-results img")).to_have_count(0)

    page.get_by_label("Act as the agent").select_option(label="stranger")
    expect(result).to_contain_text("legroom")


def test_with_no_model_the_chat_says_so_and_still_learns_and_recalls(sign_in, cast, parser):
    page = sign_in()
    open_as(page, "default")
    page.get_by_role("link", name="Chat", exact=True).click()
    log = page.get_by_role("log")
    say(page, "I live in Lisbon.")
    expect(log).to_contain_text("No language model is set up")
    cast.run_jobs()
    expect(log.locator("[data-learned]")).to_contain_text("lives in Lisbon")
    page.get_by_role("button", name="New conversation").click()
    say(page, "Where do I live?")
    expect(log.locator("[data-recalled]")).to_contain_text("Lisbon")


def test_a_reply_is_shown_as_it_is_written_and_can_be_stopped(sign_in, cast, provider):
    provider.serve_chat_to(cast)
    go_on, held = threading.Event(), threading.Event()
    provider.script.append(streamed_reply("An aisle seat, ", go_on, MARKUP))
    page = sign_in()
    open_as(page, "default")
    page.get_by_role("link", name="Chat", exact=True).click()
    replies = page.locator("[data-role=assistant] .console-text")
    say(page, f"Which seat? {MARKUP}")
    expect(replies).to_have_text("An aisle seat,")
    go_on.set()
    expect(replies).to_have_text(f"An aisle seat, {MARKUP}")
    expect(page.get_by_role("button", name="Send")).to_be_visible()
    expect(page.get_by_role("log").locator("img")).to_have_count(0)
    assert [each.role for each in cast.rows(Memory)] == ["user", "assistant"]

    provider.script.append(streamed_reply("Because", held, " of your knee."))
    say(page, "Why?")
    expect(replies.last).to_have_text("Because")
    page.get_by_role("button", name="Stop").click()
    expect(page.get_by_role("log")).to_contain_text("You stopped the reply")
    held.set()
    assert cast.rows(Memory, content="Why?")
