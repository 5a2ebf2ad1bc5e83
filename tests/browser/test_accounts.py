from playwright.sync_api import expect

from tests.mail_server import receiving_mail
from tests.tenants.visitor import PASSWORD, new_email


def test_someone_is_invited_joins_and_resets_their_password(sign_in, address, monkeypatch):
    page, email, second = sign_in(), new_email(), "amber meadow compass"
    with receiving_mail(monkeypatch, address) as inbox:
        page.goto("/admin/people/")
        page.get_by_role("link", name="Invite someone").click()
        page.get_by_label("E-mail address").fill(email)
        page.get_by_label("Admin.").check()
        page.get_by_role("button", name="Invite").click()
        expect(page.get_by_text(f"An invitation was sent to {email}")).to_be_visible()

        page.context.clear_cookies()
        page.goto(inbox.link_for(email))
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_label("The same again").fill(PASSWORD)
        page.keyboard.press("Enter")
        expect(page.get_by_text("You have joined")).to_be_visible()

        page.context.clear_cookies()
        page.goto("/admin/people/")
        page.get_by_role("link", name="Forgotten your password?").click()
        page.get_by_label("E-mail address").fill(email)
        page.keyboard.press("Enter")
        expect(page.get_by_role("heading", name="Check your e-mail")).to_be_visible()
        page.goto(inbox.link_for(email))
        page.get_by_label("New password").fill(second)
        page.get_by_label("The same again").fill(second)
        page.keyboard.press("Enter")
        expect(page.get_by_text("Your password is changed")).to_be_visible()

    page.get_by_label("E-mail address").fill(email)
    page.get_by_label("Password").fill(second)
    page.keyboard.press("Enter")
    page.wait_for_url("**/admin/")
    page.goto("/admin/people/")
    expect(page.get_by_text(f"{email} (you)")).to_be_visible()
