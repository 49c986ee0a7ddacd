"""From flags, the config file and the environment to the endpoints that a run will call."""

from __future__ import annotations

import ipaddress
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from urllib.parse import urlsplit

from extraction.core.errors import UsageError
from extraction.core.records import Json, Usage
from extraction.models.config import Config, Prices, Section, read_config
from extraction.models.providers import ANY, EMBEDDED, PROVIDERS, Output, Provider
from extraction.models.question import Traits


@dataclass(frozen=True, slots=True)
class Endpoint:
    """A model and how to reach it. It holds the name of the key's variable, never the key."""

    name: str
    """What stored replies and messages call the model."""
    model: str
    """What the endpoint calls it. For an embedded model: a key of EMBEDDED, or the path of a GGUF file."""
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

    @property
    def embedded(self) -> bool:
        return self.base_url is None

    @property
    def local(self) -> bool:
        host = urlsplit(self.base_url or "//localhost").hostname or ""
        try:
            return ipaddress.ip_address(host).is_loopback
        except ValueError:
            return host == "localhost"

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
        return (usage.prompt_tokens * self.prices.input + usage.completion_tokens * self.prices.output) / 1_000_000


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
    return ours == theirs or (ours is None and bool(extractor.base_url))


def _is_remote(model: str | None) -> bool:
    name = (model or "none").lower()
    return not (name == "none" or name.partition("/")[0] == "embedded" or name.endswith(".gguf"))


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
    )


def _embedded(name: str, section: Section) -> Endpoint:
    if checkpoint := EMBEDDED.get(name.lower()):
        model, name = name.lower(), f"{checkpoint.repository.partition('/')[2]}-{checkpoint.quantization}"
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
    if prefix and not provider.hosted:
        return provider, name.partition("/")[2], url
    owner = _owner(url)
    if prefix and owner is provider:
        return provider, name.partition("/")[2], url
    if owner is ANY and _origin(url) == _origin(os.environ.get("OPENAI_BASE_URL", "")):
        # Whoever sets OPENAI_BASE_URL means OPENAI_API_KEY to go there.
        owner = ANY if os.environ.get(ANY.key_variable or "") else Provider(key_variable="OPENAI_API_KEY")
        return owner, name.removeprefix("openai/") if not base_url else name, url
    if owner is ANY and not prefix and not os.environ.get(ANY.key_variable or "") and os.environ.get("OPENAI_API_KEY"):
        return Provider(key_variable="OPENAI_API_KEY"), name, url  # as every OpenAI client does with a base URL
    return owner, name, url  # on other servers, `openai/gpt-oss` is simply a model's name


def _owner(url: str) -> Provider:
    if url.startswith("https://") and (urlsplit(url).hostname or "").endswith(".openai.azure.com"):
        return PROVIDERS["azure"]
    return next((p for p in PROVIDERS.values() if p.hosted and _origin(p.url or "") == _origin(url)), ANY)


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
