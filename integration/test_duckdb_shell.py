"""Recorded queries, run unchanged in the stock duckdb shell."""

import json
import os
import subprocess

import pytest


def run(command, env, text=None):
    return subprocess.run(command, env={**os.environ, **env}, input=text, capture_output=True, text=True, check=True).stdout


@pytest.mark.parametrize(
    ("command", "entries"),
    [
        (["search", "sorry, too many clients"], 13),
        (["search", "it's", "clients", "--mode", "any", "--sort", "relevance"], 13),
        (["count", "template", "--severity", "severe"], 14),
        (["episodes", "--template", "4"], 22),
        (["trend", "--from", "2026-03-14 09:18"], 188),
        (["patterns"], 611),
    ],
)
def test_the_shell_counts_what_kerf_did(kerf, env, examples, command, entries):
    run([kerf, examples / "checkout.log"], env)
    envelope = json.loads(run([kerf, *command, "--json"], env))
    sql = run([kerf, "ledger", "show", envelope["evidence_id"], "--sql"], env)
    first_result, _ = json.JSONDecoder().raw_decode(run(["duckdb", "-json", "-bail"], env, sql))
    assert first_result[0]["entries"] == envelope["total_matches"] == entries
