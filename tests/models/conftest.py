import os

import pytest

from extraction.models import channel


@pytest.fixture(autouse=True)
def _no_settings_from_outside_and_no_long_waits(monkeypatch):
    for name in list(os.environ):
        if name.startswith(("OPENAI_", "AZURE_OPENAI_")) or name.endswith("_API_KEY") or name == "METAVIEWS_CONFIG":
            monkeypatch.delenv(name)
    monkeypatch.setattr(channel, "FIRST_WAIT", 0.002)
