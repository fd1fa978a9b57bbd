"""Markup in a log, a file's name or a label is shown as it is, on every page that shows those."""

import json

import pytest
from playwright.sync_api import expect

SCRIPT = "<script>alert(document.title)</script>"
IMAGE = "<img src=x onerror=alert(document.title)>"
LABEL = f"{IMAGE}&label=#?"


@pytest.fixture(scope="module", autouse=True)
def marked_up(server):
    records = [
        {"time": f"2026-03-01T10:00:0{second}Z", "level": "error", "host": IMAGE, "service": SCRIPT, "msg": message}
        for second, message in enumerate([f"comment refused: {SCRIPT}", f"java.lang.OutOfMemoryError: Java heap space {SCRIPT}"])
    ]
    server.ingest(LABEL, "".join(json.dumps(record) + "\n" for record in records), name=f"{IMAGE}.log")


@pytest.mark.parametrize(
    ("name", "params", "texts"),
    [
        ("cases", {}, [LABEL, f"{IMAGE}.log"]),
        ("case", {}, [LABEL, f"comment refused: {SCRIPT}", f"{IMAGE}.log:2", "Known defects"]),
        ("patterns", {"query": SCRIPT}, ["comment refused: <script>"]),
        ("patterns", {"view": "heat"}, [IMAGE]),
        ("patterns", {"view": "compare", "baseline_label": "checkout"}, ["comment refused: <script>"]),
        ("patterns", {"from_ts": IMAGE}, [f'"{IMAGE}" is not a time']),
        ("search", {"query": "<script>"}, [f"comment refused: {SCRIPT}"]),
    ],
)
def test_markup_stays_text(visit, name, params, texts):
    page = visit(name, label=LABEL, **params)
    for text in texts:
        expect(page.get_by_role("main")).to_contain_text(text)
    expect(page.locator("body script, body img")).to_have_count(0)
