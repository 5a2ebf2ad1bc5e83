from playwright.sync_api import expect

HANDBOOK = b"Goods may be returned within thirty days. <img src=x onerror=alert(1)>\n"


def choose(page, name, data):
    page.get_by_label("File").set_input_files({"name": name, "mimeType": "", "buffer": data})
    page.get_by_role("button", name="Upload").click()


def test_a_document_is_uploaded_and_its_page_follows_the_reading(sign_in, cast):
    page = sign_in()
    page.goto("/admin/memories/document/add/")
    choose(page, "photo.png", b"\x89PNG\r\n\x1a\n" + bytes(64))
    expect(page.get_by_role("alert")).to_contain_text("Nothing was saved")

    held = []
    page.route("**/document/add/", lambda route: held.append(route))
    choose(page, "returns.txt", HANDBOOK)
    expect(page.get_by_role("progressbar")).to_be_visible()
    expect(page.get_by_role("button", name="Upload")).to_be_disabled()
    while not held:
        page.wait_for_timeout(10)
    held[0].continue_()

    expect(page.get_by_text("The document was uploaded.")).to_be_visible()
    expect(page.get_by_role("status").filter(has_text="Waiting for a worker")).to_be_visible()
    cast.run_jobs()
    expect(page.get_by_text("Ready")).to_be_visible()
    expect(page.get_by_text("<img src=x onerror=alert(1)>").last).to_be_visible()
    assert "thirty days" in cast.admin.recall("When can goods be returned?")[0]
