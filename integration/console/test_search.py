"""The Search page."""

import datetime
import re

import pytest
from playwright.sync_api import expect

# Enough that the list is taller than a browser lets an element be made.
LONG = 300_000
HOSTILE = "<script>alert(1)</script><img src=x onerror=alert(2)>"


@pytest.fixture(scope="module")
def kiln(server):
    lines = [f"2026-03-01 10:{n // 60:02}:{n % 60:02} INFO tray {n} is loaded" for n in range(120)]
    lines[60] = "2026-03-01 10:01:00 ERROR 🔥 firing failed\n\tat kiln.Burner.light(Burner.java:41)\n\tat kiln.Main.run(Main.java:7)"
    lines[90] = f"2026-03-01 10:01:30 WARN firing note {HOSTILE}"
    server.ingest("kiln", "\n".join(lines) + "\n")
    return "kiln"


def rows(page):
    return page.get_by_role("listbox").get_by_role("option")


def search(page, text):
    page.get_by_role("searchbox").fill(text)
    page.keyboard.press("Enter")


def test_filters_mark_matches_and_live_in_the_address(visit, kiln):
    page = visit("search", label=kiln)
    expect(page.get_by_role("region", name="Matches")).to_contain_text("120 entries")
    search(page, "FIRING")
    expect(rows(page).locator("mark")).to_have_text(["firing", "firing"])
    page.get_by_label("Level").select_option("warn")
    expect(rows(page)).to_have_count(1)
    page.reload()
    expect(page.get_by_role("searchbox")).to_have_value("FIRING")
    expect(rows(page)).to_contain_text([HOSTILE])
    rows(page).click()
    expect(page.get_by_role("region", name="Context")).to_contain_text(HOSTILE)
    expect(page.locator("main script, main img")).to_have_count(0)
    page.go_back()
    expect(rows(page)).to_have_count(2)


def test_a_link_to_a_line_opens_its_context_which_expands(visit, kiln):
    page = visit("search", label=kiln, file="app.log", line=62)
    context = page.get_by_role("region", name="Context")
    expect(page.get_by_role("option", selected=True).filter(has_text="firing failed")).to_contain_text("+2 lines")
    expect(context).to_contain_text("tray 55 ")
    expect(context.get_by_text("Burner.java")).to_be_hidden()
    context.get_by_text("2 more lines").click()
    expect(context.get_by_text("Burner.java")).to_be_visible()
    context.get_by_role("button", name="Show earlier").click()
    expect(context).to_contain_text("tray 30 ")
    context.get_by_role("button", name="Show later").click()
    expect(context.locator(".whole > .number")).to_have_text([str(n) for n in [*range(31, 62), *range(64, 94)]])
    page.keyboard.press("j")
    expect(context.get_by_role("heading")).to_have_text("app.log:64")
    page.keyboard.press("Escape")
    expect(context).to_have_count(0)

    search(page, "burner.java")
    expect(rows(page).locator("mark")).to_have_text(["Burner.java"])


def test_nothing_found_and_a_bad_pattern_say_so_and_the_chart_zooms(visit, kiln):
    page = visit("search", label=kiln, query="(glaze")
    expect(page.get_by_text("No match in 1 file")).to_be_visible()
    page.get_by_label("Match", exact=True).select_option("regex")
    expect(page.get_by_role("alert")).to_contain_text("missing closing )")
    page.get_by_role("button", name="Clear").click()
    expect(rows(page).first).to_contain_text("tray 0 ")

    chart = page.get_by_role("application")
    for key in ["Home", "ArrowRight", "Shift+ArrowRight", "Enter"]:
        chart.press(key)
    expect(page.get_by_label("From (UTC)")).to_have_value("2026-03-01T10:00:05Z")
    expect(rows(page)).to_have_count(10)


def test_any_row_of_a_long_list_is_reached_and_shared(server, visit):
    start = datetime.datetime(2026, 3, 1, tzinfo=datetime.UTC)
    seconds = [f"{start + datetime.timedelta(seconds=n):%Y-%m-%d %H:%M:%S}" for n in range(LONG // 100)]
    server.ingest("long", "".join(f"{seconds[n // 100]} INFO brick {n + 1} laid\n" for n in range(LONG)))
    page = visit("search", label="long")
    page.get_by_role("listbox").evaluate("list => list.scrollTo(0, list.scrollHeight)")
    expect(rows(page).last).to_contain_text(f"brick {LONG} ")
    expect(rows(page).last).to_be_in_viewport(ratio=0.9)
    assert rows(page).count() < 50

    page.get_by_label("Go to row").fill("199999")
    page.keyboard.press("Enter")
    expect(rows(page).nth(2)).to_contain_text("brick 200001 ")
    rows(page).first.hover()
    page.mouse.wheel(0, -66)
    expect(page).to_have_url(re.compile(r"at=199996&row=199999"))
    page.reload()
    expect(rows(page).first).to_contain_text("brick 199996 ")
    expect(page.get_by_role("region", name="Context").get_by_role("heading")).to_have_text("app.log:199999")

    page.route("**/browse_entries", lambda route: route.abort())
    page.get_by_role("listbox").press("Home")
    expect(page.get_by_role("region", name="Matches").get_by_role("alert")).to_contain_text("Kerf does not answer")
    page.unroute("**/browse_entries")
    page.get_by_role("button", name="Search again").click()
    expect(page.get_by_role("region", name="Matches").get_by_role("alert")).to_have_count(0)
    expect(rows(page).first).to_contain_text("brick")
