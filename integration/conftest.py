"""Tests of the built binary against programs that others wrote. scripts/integration runs them."""

import os
import pathlib

import pytest


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
def kerf():
    return os.environ["KERF_BINARY"]


@pytest.fixture
def examples():
    return pathlib.Path(__file__).resolve().parent.parent / "examples"


@pytest.fixture
def env(tmp_path):
    return {"KERF_HOME": str(tmp_path / "home"), "KERF_CONFIG_DIR": str(tmp_path / "config")}
