"""Calling a web address that a user has named."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import httpx2


def client() -> httpx2.Client:
    """It trusts the system's certificates, and uses the proxy that the environment names."""
    import ssl

    import httpx2
    import truststore

    return httpx2.Client(verify=truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT), headers={"user-agent": "metaviews"})
