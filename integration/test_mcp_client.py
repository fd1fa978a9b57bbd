"""`kerf mcp` through the official Python SDK, with the older handshake and with none."""

import gzip
import json
import os
import pathlib

import anyio
import pytest
from mcp import Client, MCPError, StdioServerParameters

pytestmark = pytest.mark.anyio


@pytest.fixture(params=["legacy", "auto"])
def connect(request, kerf, env, examples, tmp_path):
    args = ["mcp", "--root", str(examples), "--root", str(tmp_path)]
    return lambda: Client(StdioServerParameters(command=kerf, args=args, env=env), mode=request.param)


def text(result):
    assert len(result.content) == 1
    return result.content[0].text


async def test_digest_then_drill_down(connect, examples):
    async with connect() as client:
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        assert tools["log_get_lines"].annotations.read_only_hint
        assert not tools["log_ingest"].annotations.read_only_hint

        digest = text(await client.call_tool("log_ingest", {"file_path": str(examples / "checkout.log"), "budget": 600}))
        assert len(digest) <= 2400
        assert "untrusted data" in digest
        assert "too many clients" in digest

        found = json.loads(text(await client.call_tool("search_logs", {"query": "postgresql://", "format": "json"})))
        assert found["total_matches"] == 1
        assert "checkout:[redacted]@" in found["result"]["entries"][0]["text"]

        lines = text(await client.call_tool("log_get_lines", {"params": {"severity": "fatal", "dataset": "default"}}))
        assert "database check failed" in lines


async def test_prompt_to_checked_report(connect, examples, env):
    env["KERF_OWNERSHIP"] = str(examples / "owners.csv")
    async with connect() as client:
        prompts = {prompt.name for prompt in (await client.list_prompts()).prompts}
        assert prompts == {"engineer_investigation", "lead_review", "manager_priorities"}
        assert "## Observed" in (await client.get_prompt("lead_review")).messages[0].content.text

        await client.call_tool("log_ingest", {"file_path": str(examples / "checkout.log")})
        found = json.loads(text(await client.call_tool("search_logs", {"query": "too many clients", "format": "json"})))
        cited, count = found["evidence_id"], found["total_matches"]
        true, false = (f"{n} entries say so [{cited}]." for n in (count, count + 9000))
        assert "Passed." in text(await client.call_tool("verify_answer", {"answer": true}))
        assert "is unsupported" in text(await client.call_tool("verify_answer", {"answer": false}))
        report = json.loads(text(await client.call_tool("generate_report", {"title": "Pool", "answer": false, "format": "json"})))
        assert f"{count + 9000} [UNSUPPORTED]" in pathlib.Path(report["result"]["path"]).read_text()

        async def read(uri):
            return (await client.read_resource(uri)).contents[0].text

        assert {str(r.uri) for r in (await client.list_resources()).resources} == {"schema://tables", "ownership://mapping"}
        assert [t.uri_template for t in (await client.list_resource_templates()).resource_templates] == ["evidence://{id}"]
        assert "latency_ms" in await read("schema://tables")
        assert json.loads(await read("ownership://mapping"))["teams"][0]["name"] == "Storefront"
        assert json.loads(await read(f"evidence://{cited}"))["envelope"]["total_matches"] == count
        with pytest.raises(MCPError, match="not found"):
            await read("evidence://E-900")


async def test_mistakes_are_results_and_the_server_goes_on(connect, kerf):
    async with connect() as client:
        outside = await client.call_tool("log_ingest", {"file_path": kerf})
        assert outside.is_error
        assert "--root" in text(outside)
        bad = await client.call_tool("log_get_lines", {"max_lines": "many"})
        assert bad.is_error
        assert "max_lines must be a whole number" in text(bad)
        assert "No cases yet" in text(await client.call_tool("log_list_sessions"))


async def test_a_long_ingest_answers_in_time_and_goes_on(connect, env, tmp_path):
    env["KERF_PATIENCE"] = "50ms"
    for name in ("slow", "silent"):
        os.mkfifo(tmp_path / name)
    slow = {"file_path": str(tmp_path / "slow")}
    async with connect() as client:
        assert "No digest yet" in text(await client.call_tool("log_ingest", slow))
        assert "No answer yet" in text(await client.call_tool("search_logs", {"query": "probe"}))
        assert "still ingesting" in text(await client.call_tool("log_list_sessions"))

        (tmp_path / "slow").write_text("2026-03-01 10:00:05 ERROR probe 3 is silent\n")
        with anyio.fail_after(60):
            while "No digest yet" in (digest := text(await client.call_tool("log_ingest", slow))):
                pass
        assert "probe 3 is silent" in digest

        assert "No digest yet" in text(await client.call_tool("log_ingest", {"file_path": str(tmp_path / "silent")}))
        drafts = pathlib.Path(env["KERF_HOME"], "drafts")
        with anyio.fail_after(60):
            while not list(drafts.iterdir()):
                await anyio.sleep(0.05)
    assert not list(drafts.iterdir())


async def test_progress_then_cancellation_leaves_nothing(connect, env, tmp_path):
    # Some 17 GB of text: far more than is read before the second report cancels the call.
    member = gzip.compress("".join(f"2026-03-01 10:00:00 INFO firing {n} went as planned\n" for n in range(40_000)).encode())
    (tmp_path / "part0.log.gz").write_bytes(member * 20)
    for n in range(1, 400):
        (tmp_path / f"part{n}.log.gz").hardlink_to(tmp_path / "part0.log.gz")
    reports = []
    async with connect() as client:
        with anyio.CancelScope() as call:

            async def on_progress(done, total, _message):
                reports.append((done, total))
                if len(reports) == 2:
                    call.cancel()

            await client.call_tool("log_ingest", {"file_path": str(tmp_path / "*.gz")}, progress_callback=on_progress)
        assert call.cancelled_caught
        assert 0 < reports[0][0] < reports[1][0] < reports[1][1]

        with anyio.fail_after(60):
            while list(pathlib.Path(env["KERF_HOME"], "drafts").iterdir()):
                await anyio.sleep(0.05)
        assert "No cases yet" in text(await client.call_tool("log_list_sessions"))
