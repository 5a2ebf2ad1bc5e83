from playwright.sync_api import expect

from tests.cast import Caller


def test_an_owner_makes_a_key_that_is_shown_once_and_works_until_revoked(sign_in):
    page = sign_in(permissions=["clipboard-read", "clipboard-write"])
    page.get_by_role("link", name="Create an API key").click()
    page.get_by_label("Agent").select_option(label="default")
    page.get_by_label("Name").fill("Staging")
    page.keyboard.press("Enter")

    expect(page.get_by_role("button", name="Copy")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    key = page.evaluate("navigator.clipboard.readText()")
    expect(page.locator("#secret")).to_have_text(key)
    caller = Caller(key)
    assert caller.remember("Prefers aisle seats")["agent"] == "default"

    page.reload()
    expect(page.get_by_text("Staging")).to_be_visible()
    assert key not in page.content()

    page.get_by_role("link", name="Revoke").click()
    page.get_by_role("button", name="Revoke").click()
    expect(page.get_by_text("The key was revoked.")).to_be_visible()
    assert caller.get("/memories").status_code == 401
