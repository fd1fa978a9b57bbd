"""Templates, the heat map and comparison."""

import pytest
from playwright.sync_api import expect


def syslog(minute, node, message, priority=14):
    return f"<{priority}>1 2026-03-01T10:{minute:02}:00Z {node} mill - - - {message}\n"


@pytest.fixture(scope="module", autouse=True)
def mills(server):
    routine = "".join(syslog(minute, f"saw-{node}", f"plank {minute} passes") for minute in range(60) for node in range(4))
    server.ingest("calm mill", routine + syslog(59, "saw-0", "oil was changed"))
    server.ingest("mill", routine + syslog(30, "saw-2", "bearing runs hot", 11) * 9 + syslog(59, "saw-0", "shift ends"))


def test_each_order_puts_another_template_first(visit):
    page = visit("patterns", label="mill")
    first = page.locator("tbody tr").first
    expect(first).to_contain_text("plank <*> passes")
    expect(first.get_by_role("cell", name="240", exact=True)).to_be_visible()
    expect(page.get_by_role("row", name="bearing").get_by_role("img")).to_have_accessible_name("Over time, with a peak of 9")
    page.get_by_role("button", name="Novelty").click()
    expect(first).to_contain_text("shift ends")
    page.get_by_role("button", name="Concentration").click()
    expect(first).to_contain_text("saw-2")
    page.reload()
    expect(first).to_contain_text("9 of 9")


def test_a_cell_of_the_heat_map_opens_its_entries(visit):
    page = visit("patterns", label="mill", view="heat")
    hot = page.locator(".cell[data-tone=error]")
    expect(hot).to_have_accessible_name("saw-2, 2026-03-01 10:30:00 to 10:31:00: 10 entries, 9 errors")
    hot.click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Search")
    expect(page.get_by_role("main")).to_contain_text("10 entries")


def test_comparing_with_another_case(visit):
    page = visit("patterns", label="mill", view="compare")
    page.get_by_label("Baseline").select_option("calm mill")
    expect(page.get_by_text("2 new, 0 changed, 1 gone, 1 unchanged")).to_be_visible()
    page.get_by_role("link", name="oil was changed").click()
    expect(page.get_by_role("combobox", name="Case")).to_have_value("calm mill")
    expect(page.get_by_role("main")).to_contain_text("oil was changed")
