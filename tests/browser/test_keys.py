import re

from playwright.sync_api import expect

from tests.cast import Caller


def test_an_owner_signs_in_and_makes_a_key_that_works(sign_in):
    page = sign_in()
    page.goto("/admin/tenants/apikey/add/")
    page.get_by_label("Agent").select_option(label="default")
    page.locator("#content-main button[type=submit], .console-page button[type=submit]").click()
    expect(page.locator("body")).to_contain_text("only")
    key = re.search(r"\b\w+_[\w-]{30,}", page.content())[0]
    assert Caller(key).remember("Prefers aisle seats")
