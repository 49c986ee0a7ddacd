import pytest

from extraction.operations.session import Options
from tests.conftest import VIEW
from tests.mcp.serving import Served


@pytest.fixture
def served(desk):
    """A real server on loopback, with the view Bills."""
    with Served(desk.folder / ".metaviews", Options("scripted", desk.endpoint.url)) as made:
        made.admin("create_view", view=VIEW)
        yield made
