from playwright.sync_api import expect


def test_a_memory_is_found_and_pinned_by_keyboard(sign_in, cast):
    memory = cast.owner.remember("Prefers aisle seats", user_id="ada")
    cast.owner.remember("Invoices go out monthly", user_id="bob")
    page = sign_in()
    page.wait_for_function("() => Chart.getChart(document.querySelector('canvas'))")

    def press_on(target):
        """Tab until it has the focus, so a control that the keyboard cannot reach fails."""
        page.wait_for_load_state()
        expect(target).to_be_visible()
        for _ in range(80):
            page.keyboard.press("Tab")
            if target.evaluate("element => element === document.activeElement"):
                with page.expect_navigation():
                    return page.keyboard.press("Enter")
        raise AssertionError(f"Tab never reached {target}")

    press_on(page.get_by_role("navigation").get_by_role("link", name="Memories"))
    expect(page.get_by_role("searchbox")).to_be_visible()
    page.keyboard.press("/")
    page.keyboard.type("aisle seat")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    assert page.url.endswith("/?q=aisle+seat")
    press_on(page.get_by_role("link", name="Prefers aisle seats"))
    press_on(page.get_by_role("button", name="Pin"))
    assert cast.owner.read(memory).json()["pinned"]


def test_on_a_phone_the_menu_opens_and_no_page_scrolls_sideways(sign_in, cast):
    memory = cast.owner.remember("x" * 300, user_id="y" * 300)
    page = sign_in(viewport={"width": 360, "height": 700}, color_scheme="dark")
    page.get_by_role("button", name="Navigation", exact=True).click()
    page.get_by_role("link", name="End users").click()
    page.get_by_role("link", name="yyy").click()
    for url in (page.url, "/admin/", "/admin/memories/memory/", f"{memory['id']}/"):
        page.goto(url if "/admin/" in url else page.url + url)
        expect(page.get_by_role("main")).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") == 360, url


def test_on_a_phone_every_column_of_a_list_is_in_view(sign_in, cast):
    cast.owner.remember("Prefers aisle seats", user_id="y" * 300)
    page = sign_in(viewport={"width": 360, "height": 700})
    for name in ("memories/memory", "tenants/apikey", "tenants/auditentry"):
        page.goto(f"/admin/{name}/")
        expect(page.locator("#result_list td[data-column]").first).to_be_visible()
        assert page.locator(".console-scroll").evaluate("box => box.scrollWidth") <= 360, name
