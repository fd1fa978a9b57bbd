"""A server that needs tokens."""

from playwright.sync_api import expect

from .server import EXAMPLES


def sign_in(page, token):
    page.get_by_label("Token").fill(token)
    page.get_by_role("button", name="Sign in").click()


def test_a_team_signs_in_and_sees_only_its_own(start_server, visit):
    server = start_server("--require-token", KERF_OWNERSHIP=str(EXAMPLES / "owners.csv"))
    server.run("digest", EXAMPLES / "checkout.log", "--label", "checkout")
    token = server.run("token", "create", "ana", "--team", "Database").strip()
    page = visit("case", on=server, label="checkout")
    sign_in(page, "not a token")
    expect(page.get_by_role("alert")).to_contain_text("token")
    sign_in(page, token)

    expect(page.get_by_role("region", name="Timeline")).to_contain_text("23 entries")
    expect(page.get_by_role("region", name="Digest")).to_contain_text("for a connection")
    expect(page.get_by_role("button", name="Save the report")).to_be_enabled()
    expect(page.locator("[aria-busy], .failure")).to_have_count(0)
    expect(page.get_by_role("main")).not_to_contain_text("could not place order")

    page.get_by_role("link", name="Cases", exact=True).click()
    expect(page.get_by_role("region", name="Stored cases")).to_contain_text("checkout")
    expect(page.get_by_role("main").get_by_role("button")).to_have_count(0)
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_label("Token")).to_be_visible()
