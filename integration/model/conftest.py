"""Settings for the real model that scripts/ollama serves."""

import os

import pytest


def from_model_server(variable):
    if variable not in os.environ:
        pytest.fail("there is no model server; run this with scripts/integration")
    return os.environ[variable]


@pytest.fixture
def ollama_env(env):
    """Settings for a real model, through Ollama's own API."""
    return env | {
        "OLLAMA_HOST": from_model_server("KERF_TEST_OLLAMA"),
        "LOG_CONTEXT_MODEL": from_model_server("KERF_TEST_MODEL"),
        "KERF_CONTEXT_TOKENS": "4096",
    }


@pytest.fixture
def openai_env(env):
    """Settings for the same model, through the OpenAI-compatible API."""
    return env | {
        "LOG_CONTEXT_BACKEND": "openai",
        "OPENAI_BASE_URL": from_model_server("KERF_TEST_OLLAMA") + "/v1",
        "LOG_CONTEXT_MODEL": from_model_server("KERF_TEST_MODEL"),
    }


@pytest.fixture(params=["ollama_env", "openai_env"])
def model_env(request):
    """Runs a test once with each client."""
    return request.getfixturevalue(request.param)


@pytest.fixture
def plain_model():
    """The name of a model that cannot call tools."""
    return from_model_server("KERF_TEST_PLAIN_MODEL")
