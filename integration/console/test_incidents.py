"""The Incidents page, on a file such as the watcher stores. The server has no live source."""

import json

from playwright.sync_api import expect

HOSTILE = "<script>alert(1)</script>"


def at(minute):
    return f"2026-03-01T10:{minute:02}:00Z"


def stored_incident():
    signal = {"service": "kiln", "time": at(20), "last_seen": at(29), "severity": "high", "evidence": ["E-1"]}
    series = [{"time": at(n), "value": 0.3 if n >= 20 else 0.01} for n in range(30)]
    return {
        "version": 1,
        "id": "I-1",
        "status": "open",
        "title": "kiln error_rate rose to 30% from 1%",
        "priority": "P1",
        "rule": "25% or more of requests fail",
        "services": ["kiln"],
        "began": at(20),
        "last_seen": at(29),
        "signals": [
            signal | {"signal": "error_rate", "kind": "level_shift", "expected": 0.01, "worst": 0.3, "series": series},
            signal | {"signal": "logs", "kind": "new_template", "level": "error", "template": f"burner {HOSTILE} is out"},
        ],
        "history": [{"time": at(21), "event": "opened", "priority": "P1", "detail": "the burner went out"}],
    }


def test_an_incident_is_listed_and_charted_in_its_unit(server, visit):
    page = visit("incidents")
    expect(page.get_by_text("No incident is stored")).to_be_visible()
    folder = server.folder / "home" / "incidents"
    folder.mkdir(exist_ok=True)
    (folder / "I-1.json").write_text(json.dumps(stored_incident()), encoding="utf-8")
    page.get_by_role("button", name="Refresh").click()
    page.get_by_role("link", name="I-1").click()

    errors = page.get_by_role("region", name="kiln error_rate rose to 30% from 1%")
    errors.get_by_role("application").press("End")
    expect(errors.get_by_role("status").locator("b")).to_have_text(["1", "30"])
    expect(page.get_by_role("region", name="kiln logs a new error message")).to_contain_text(HOSTILE)
    expect(page.get_by_role("region", name="History")).to_contain_text("the burner went out")
    errors.get_by_role("link", name="E-1").click()
    expect(page.get_by_role("heading", name="E-1 ")).to_be_visible()
