"""From flags, the config file and the environment to the endpoints that a run will call."""

from __future__ import annotations

import ipaddress
import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from pathlib import Path
from urllib.parse import urlsplit

from extraction.core.errors import UsageError
from extraction.core.records import Json, Usage
from extraction.models.config import Config, Prices, Section, read_config
from extraction.models.embedded.catalog import EMBEDDED, HUB_PREFIX, ON_THE_HUB
from extraction.models.providers import ANY, PROVIDERS, Output, Provider, provider_at
from extraction.models.question import Traits

_GATEWAY_PREFIX = "gemini"
"""Gateways such as LiteLLM begin their own models' names with it, so it yields to a server that the user names."""


@dataclass(frozen=True, slots=True)
class Endpoint:
    """A model and how to reach it. It holds the name of the key's variable, never the key."""

    name: str
    """What stored replies and messages call the model."""
    model: str
    """What the endpoint calls it. For an embedded model: a key of EMBEDDED, or a GGUF file here or on the hub."""
    base_url: str | None = None
    """None where the model is embedded."""
    key_variable: str | None = None
    context_tokens: int = ANY.context_tokens
    concurrency: int = ANY.concurrency
    timeout: float = ANY.timeout
    output: Output = "schema"
    prices: Prices | None = None
    headers: Mapping[str, str] = field(default_factory=dict, hash=False)
    body: Mapping[str, Json] = field(default_factory=dict, hash=False)
    pictures: bool = True
    """The user allows pictures of scanned pages to be sent."""
    reply_tokens: int | None = None
    """The user's limit for every reply, in place of one worked out for each question."""
    thinks: bool = False

    @property
    def embedded(self) -> bool:
        return self.base_url is None

    @property
    def host(self) -> str:
        return urlsplit(self.base_url or "//localhost").hostname or ""

    @property
    def local(self) -> bool:
        try:
            return ipaddress.ip_address(self.host).is_loopback
        except ValueError:
            return self.host == "localhost"

    def key(self) -> str | None:
        """From the environment, each time."""
        return os.environ.get(self.key_variable or "", "").strip() or None

    @property
    def traits(self) -> Traits:
        return Traits(
            self.name, self.context_tokens, small=self.embedded, sees_pictures=self.pictures and not self.embedded
        )

    @property
    def destination(self) -> str:
        """Where documents are sent, in words for a person."""
        if self.base_url is None:
            return f"{self.name}, embedded on this machine"
        return f"{self.model} at {self.base_url.partition('?')[0]}"

    def cost(self, usage: Usage) -> Decimal | None:
        """In the currency of the prices; None where none were given."""
        if self.prices is None:
            return None
        cached_price = self.prices.input if self.prices.cached_input is None else self.prices.cached_input
        read = (usage.prompt_tokens - usage.cached_tokens) * self.prices.input + usage.cached_tokens * cached_price
        return (read + usage.completion_tokens * self.prices.output) / 1_000_000


def resolve_models(
    model: str | None, base_url: str | None, checker_model: str | None, config: Path | None = None
) -> tuple[Endpoint | None, Endpoint | None]:
    """The extractor and the checker. Flags win over the config file."""
    if any(name is not None and not name.strip() for name in (model, checker_model)):
        raise UsageError("A model's name is empty. Give one, or leave the option out.")
    path = config or os.environ.get("METAVIEWS_CONFIG")
    saved = read_config(Path(path).expanduser()) if path and model != "none" else Config()
    first = _overridden(saved.extractor, model, base_url)
    second = _overridden(saved.checker, checker_model, None)
    if _is_remote(second.model) and not second.base_url and _shares_server(first, second):
        second = second.model_copy(update=_connection(first) | _connection(second))
    elif first.base_url and first.model is None:
        raise UsageError("A base URL needs the name of a model on that server: add --model NAME.")
    if "pictures" not in saved.checker.model_fields_set:  # a ban must not be passed by naming a second model
        second = second.model_copy(update={"pictures": first.pictures})
    extractor, checker = _endpoint(first.model or "embedded", first), _endpoint(second.model or "none", second)
    if extractor and checker and extractor.name == checker.name and extractor.destination != checker.destination:
        raise UsageError(
            f'Both models are named "{checker.name}". Choose another checker: a model cannot check itself.'
        )
    return extractor, checker


def _connection(section: Section) -> dict[str, Json]:
    return {name: value for name in ("base_url", "key_variable", "headers") if (value := getattr(section, name))}


def _overridden(saved: Section, model: str | None, base_url: str | None) -> Section:
    """Saved keys and headers hold only for the saved server, and the other settings only for the saved model."""
    names_a_server = saved.base_url or _provider_name(saved.model)
    if base_url:
        moved = base_url.rstrip("/") != (saved.base_url or "").rstrip("/")
    elif model and model != saved.model:
        moved = not _is_remote(model) or (bool(saved.model) and _provider_name(model) != _provider_name(saved.model))
    else:
        moved = False
    other_model = model and saved.model and model != saved.model
    kept = Section(pictures=saved.pictures).model_copy(update=_connection(saved)) if other_model else saved
    if moved and (names_a_server or other_model):
        kept = kept.model_copy(update={"base_url": None, "key_variable": None, "headers": {}})
    return kept.model_copy(update={"model": model or saved.model, "base_url": base_url or kept.base_url})


def _shares_server(extractor: Section, checker: Section) -> bool:
    """A checker with no address of its own is on the extractor's server, unless it names another provider."""
    if not _is_remote(extractor.model):
        return bool(extractor.base_url)
    theirs, ours = _provider_name(extractor.model), _provider_name(checker.model)
    if ours == _GATEWAY_PREFIX and theirs is None:
        ours = None
    return ours == theirs or (ours is None and bool(extractor.base_url))


def _is_remote(model: str | None) -> bool:
    name = (model or "none").lower()
    is_file = name.endswith(".gguf") or name.startswith(HUB_PREFIX)
    return not (name == "none" or name.partition("/")[0] == "embedded" or is_file)


def _provider_name(model: str | None) -> str | None:
    prefix, slash, _ = (model or "").partition("/")
    return prefix if slash and prefix in PROVIDERS else None


def _endpoint(name: str, section: Section) -> Endpoint | None:
    if name.lower() == "none":
        return None
    # llama.cpp's own server names its model after the file.
    served = name.lower().endswith(".gguf") and (section.base_url or _provider_name(name))
    if not _is_remote(name) and not served:
        return _embedded(name, section)
    provider, model, url = _locate(name, section.base_url)
    if not model:
        raise UsageError(f'"{name}" names a provider but no model. Write {name}NAME.')
    return Endpoint(
        name,
        model,
        url,
        section.key_variable or provider.key_variable,
        section.context_tokens or provider.context_tokens,
        section.concurrency or provider.concurrency,
        section.timeout or provider.timeout,
        section.output or provider.output,
        section.prices,
        section.headers,
        {**provider.body, **section.body},
        section.pictures,
        section.reply_tokens,
        provider.thinks,
    )


def _embedded(name: str, section: Section) -> Endpoint:
    if checkpoint := EMBEDDED.get(name.lower()):
        model, name = name.lower(), checkpoint.name
    elif ON_THE_HUB.fullmatch(name):
        model = name
    elif name.startswith(HUB_PREFIX):
        raise UsageError(f'"{name}" names no GGUF file on the hub. Write {HUB_PREFIX}OWNER/REPOSITORY/FILE.gguf.')
    elif not name.lower().endswith(".gguf"):
        raise UsageError(f'There is no embedded model "{name}". Use one of {", ".join(EMBEDDED)}, or a .gguf file.')
    elif (path := Path(name).expanduser()).is_file():
        model, name = str(path.absolute()), path.name
    else:
        raise UsageError(f"{name}: no such model file. Check the path.")
    context, timeout = section.context_tokens or 8192, section.timeout or 3600
    return Endpoint(name, model, context_tokens=context, concurrency=1, timeout=timeout)


def _locate(name: str, base_url: str | None) -> tuple[Provider, str, str]:
    """The provider whose key and habits apply, the model's name on the wire, and the address."""
    prefix = _provider_name(name)
    named_url = base_url or os.environ.get("OPENAI_BASE_URL")
    if prefix == _GATEWAY_PREFIX and named_url and provider_at(_checked(named_url, "")) is not PROVIDERS[prefix]:
        prefix = None
    provider = PROVIDERS[prefix] if prefix else ANY
    variable = provider.url_variable if prefix else "OPENAI_BASE_URL"
    url = base_url or os.environ.get(variable or "") or provider.url
    if not url and prefix:
        raise UsageError(f'"{name}" needs the address of your resource: add --base-url URL, or set {variable}.')
    if not url:
        raise UsageError(
            f'"{name}" does not say where the model runs. Add --base-url URL, or name the provider, '
            f"as in openai/{name} or ollama/{name} (known: {', '.join(PROVIDERS)})."
        )
    url = _checked(url, "/openai/v1" if prefix == "azure" else "/v1" if prefix and not provider.hosted else "")
    owner = provider_at(url)
    if prefix and (owner is provider or not provider.hosted):
        return provider, name.partition("/")[2], url
    # On other servers, `openai/gpt-oss` is simply a model's name.
    is_openai_base_url = _origin(url) == _origin(os.environ.get("OPENAI_BASE_URL", ""))
    model = name.removeprefix("openai/") if is_openai_base_url and not base_url and owner.any_key else name
    return replace(owner, key_variable=_key_variable(owner, not prefix, is_openai_base_url)), model, url


def _key_variable(owner: Provider, bare_name: bool, is_openai_base_url: bool) -> str | None:
    """The key for an address that the model's name does not account for."""
    candidates = [owner.key_variable, ANY.key_variable]
    if owner.any_key and (bare_name or is_openai_base_url):
        candidates.append("OPENAI_API_KEY")  # as every OpenAI client does with a base URL
    unset = "OPENAI_API_KEY" if owner is ANY and is_openai_base_url else owner.key_variable
    return next((variable for variable in candidates if os.environ.get(variable or "")), unset)


def _origin(url: str) -> list[str]:
    return url.strip().lower().split("/")[:3]


def _checked(url: str, default_path: str) -> str:
    try:
        parts = urlsplit(url.strip())
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if "@" in url.partition("?")[0].partition("//")[2].partition("/")[0]:
        raise UsageError("The base URL holds a password. Remove it, and put the key in METAVIEWS_API_KEY.")
    if not valid:
        raise UsageError("The base URL is not an http or https address. Write it like https://llm.example.com/v1.")
    path = parts.path.rstrip("/").removesuffix("/chat/completions")
    return parts._replace(path=path or default_path, fragment="").geturl()
