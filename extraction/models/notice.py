"""Tells the user what goes where, before anything is sent."""

from collections.abc import Sequence

from extraction.models.providers import PROVIDERS, provider_at
from extraction.models.settings import Endpoint


def what_else_is_sent(endpoints: Sequence[Endpoint]) -> list[str]:
    """Sentences on what goes with the documents' text: pictures and keys."""
    seeing = [endpoint for endpoint in endpoints if endpoint.traits.sees_pictures]
    hosts = " and ".join(dict.fromkeys(endpoint.host for endpoint in seeing))
    pictures = [f"Pictures of scanned pages are sent to {hosts} (--no-pictures forbids it)."] if seeing else []
    keys = [f"The key in {endpoint.key_variable} goes to {endpoint.host}." for endpoint in endpoints if endpoint.key()]
    return [*pictures, *dict.fromkeys(keys)]


def warnings(endpoints: Sequence[Endpoint]) -> list[str]:
    """What the user may not have meant: a key that leaves its provider, and traffic that others can read."""
    found = (warn(endpoint) for endpoint in endpoints for warn in (_stray_key, _plain_http))
    return [f"Warning: {warning}" for warning in dict.fromkeys(found) if warning]


def _stray_key(endpoint: Endpoint) -> str | None:
    issuer = next((p for p in PROVIDERS.values() if p.domains and p.key_variable == endpoint.key_variable), None)
    if issuer is None or not endpoint.key() or provider_at(endpoint.base_url or "") is issuer:
        return None
    return (
        f"{endpoint.key_variable} is about to go to {endpoint.host}, which is not an address of {issuer.title}. "
        "To send another key, name its variable as key_variable in the config file"
        + (", or set METAVIEWS_API_KEY." if issuer is PROVIDERS["openai"] else ".")
    )


def _plain_http(endpoint: Endpoint) -> str | None:
    if endpoint.local or not (endpoint.base_url or "").startswith("http://"):
        return None
    exposed = f"the documents and {endpoint.key_variable}" if endpoint.key() else "the documents"
    return f"{endpoint.host} is reached over plain HTTP, so others on the network can read {exposed}. Use https://."
