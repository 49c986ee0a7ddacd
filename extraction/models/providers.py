"""The models and endpoints that can be named in a word, and how they differ."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, TypeAlias
from urllib.parse import urlsplit

from extraction.core.records import Json

Output: TypeAlias = Literal["schema", "schema+prompt", "tools", "json", "text"]
"""How the shape of the answer is put to the endpoint."""


@dataclass(frozen=True, slots=True)
class Provider:
    url: str | None = None
    key_variable: str | None = None
    url_variable: str | None = None
    title: str = ""
    domains: tuple[str, ...] = ()
    """Its own addresses are on these hosts and those under them."""
    hosted: bool = False
    """It serves everyone at its own addresses. On any other server, its prefix is part of a model's name."""
    any_key: bool = False
    """People reach it as they would any server, with its key in OPENAI_API_KEY."""
    context_tokens: int = 32_768
    concurrency: int = 8
    timeout: float = 180
    output: Output = "schema"
    thinks: bool = False
    """Its models may reason unasked and unseen, out of the reply's tokens."""
    body: Mapping[str, Json] = field(default_factory=dict)


ANY = Provider(key_variable="METAVIEWS_API_KEY", any_key=True)

_KEEP_NOTHING: dict[str, Json] = {"store": False}
"""Only for those that know the field: Gemini refuses a request that has it."""

PROVIDERS = {
    "openai": Provider(
        "https://api.openai.com/v1",
        "OPENAI_API_KEY",
        "OPENAI_BASE_URL",
        title="OpenAI",
        domains=("api.openai.com",),  # with its regions, such as eu.api.openai.com
        hosted=True,
        context_tokens=128_000,
        body=_KEEP_NOTHING,
    ),
    "azure": Provider(
        None,
        "AZURE_OPENAI_API_KEY",
        "AZURE_OPENAI_ENDPOINT",
        title="Azure OpenAI",
        domains=("openai.azure.com", "services.ai.azure.com", "cognitiveservices.azure.com", "openai.azure.us"),
        any_key=True,
        context_tokens=128_000,
        body=_KEEP_NOTHING,
    ),
    # Its documentation says that the schema is ignored, and users report that it is held to. Either way this works.
    # Its newest models refuse a forced tool.
    "anthropic": Provider(
        "https://api.anthropic.com/v1",
        "ANTHROPIC_API_KEY",
        title="Anthropic",
        domains=("api.anthropic.com",),
        hosted=True,
        context_tokens=128_000,
        output="schema+prompt",
        thinks=True,
    ),
    "gemini": Provider(
        "https://generativelanguage.googleapis.com/v1beta/openai",
        "GEMINI_API_KEY",
        title="Gemini",
        domains=("generativelanguage.googleapis.com",),
        any_key=True,
        hosted=True,
        context_tokens=128_000,
        thinks=True,
    ),
    # Left alone, it picks providers that ignore schemas or keep prompts, and drops the middle of long ones.
    "openrouter": Provider(
        "https://openrouter.ai/api/v1",
        "OPENROUTER_API_KEY",
        title="OpenRouter",
        domains=("openrouter.ai",),
        hosted=True,
        body={
            "provider": {"require_parameters": True, "data_collection": "deny"},
            "plugins": [{"id": "context-compression", "enabled": False}],
        },
    ),
    "ollama": Provider("http://localhost:11434/v1", context_tokens=4096, concurrency=2, timeout=900),
    "vllm": Provider("http://localhost:8000/v1", "VLLM_API_KEY"),
    "llamacpp": Provider("http://localhost:8080/v1", "LLAMA_API_KEY", context_tokens=8192, concurrency=2, timeout=900),
}


def provider_at(url: str) -> Provider:
    """Whose address it is. Plain HTTP proves nothing of who answers, so it is nobody's."""
    parts = urlsplit(url)
    host = f".{parts.hostname}" if parts.scheme == "https" and parts.port in (None, 443) else ""
    owners = (provider for provider in PROVIDERS.values() for domain in provider.domains if host.endswith(f".{domain}"))
    return next(owners, ANY)
