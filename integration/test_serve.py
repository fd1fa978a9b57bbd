"""`kerf serve` through the Python SDK's HTTP client, the MCP conformance suite and an OpenAPI validator."""

import json
import pathlib
import subprocess
import urllib.request

import pytest
from mcp import Client
from openapi_spec_validator import validate

from console.server import EXAMPLES, serving

CONFORMANCE = pathlib.Path(__file__).parent / "node_modules" / ".bin" / "conformance"
# The suite's other scenarios need tools, prompts and resources of its own naming, or features that Kerf does not declare.
GENERAL_SCENARIOS = [
    "server-initialize", "ping", "tools-list", "resources-list", "prompts-list", "dns-rebinding-protection",
]


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("served"), "--root", str(EXAMPLES)) as server:
        yield server


@pytest.mark.anyio
@pytest.mark.parametrize(("mode", "revision"), [("legacy", "2025-11-25"), ("auto", "2026-07-28")])
async def test_the_sdk_ingests_and_searches(served, mode, revision):
    async with Client(served.url + "/mcp", mode=mode) as client:
        assert client.protocol_version == revision
        digest = await client.call_tool("log_ingest", {"file_path": str(EXAMPLES / "checkout.log"), "label": mode})
        assert "too many clients" in digest.content[0].text
        result = await client.call_tool("search_logs", {"label": mode, "query": "postgresql://", "format": "json"})
        found = json.loads(result.content[0].text)
        assert found["total_matches"] == 1
        evidence = await client.read_resource(f"evidence://{found['evidence_id']}")
        assert json.loads(evidence.contents[0].text)["envelope"]["total_matches"] == 1
        assert (await client.call_tool("log_ingest", {"file_path": __file__})).is_error


@pytest.mark.parametrize("scenario", GENERAL_SCENARIOS)
def test_conformance(served, scenario, tmp_path):
    command = [CONFORMANCE, "server", "--url", served.url + "/mcp", "--scenario", scenario]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    assert " 0 failed" in done.stdout
    assert "Passed: 0/" not in done.stdout


def test_the_description_is_valid_openapi(served):
    with urllib.request.urlopen(served.url + "/openapi.json") as answer:
        validate(json.load(answer))


def test_a_signal_stops_it_cleanly(kerf, env):
    with subprocess.Popen([kerf, "serve", "--listen", "127.0.0.1:0", "--json"], env=env, stdout=subprocess.PIPE, text=True) as process:
        try:
            with urllib.request.urlopen(json.loads(process.stdout.readline())["url"] + "/healthz") as answer:
                assert json.load(answer) == {"status": "ok"}
        finally:
            process.terminate()
    assert process.returncode == 0
