import pytest

from extraction.store import replies
from extraction.store.database import Store
from tests.conftest import truthful
from tests.scripted import Raw, completion


@pytest.mark.parametrize(("cached_price", "cost_of_a_call"), [(", cached_input = 100", 0.38), ("", 1.1)])
def test_cached_tokens_are_recorded_and_cost_their_own_price(desk, metaviews, cached_price, cost_of_a_call):
    usage = {"prompt_tokens": 1000, "completion_tokens": 50, "prompt_tokens_details": {"cached_tokens": 800}}
    desk.endpoint.handler = lambda request: Raw(200, completion(truthful(request)).body | {"usage": usage})
    desk.bills(1)
    config = desk.folder / "models.toml"
    config.write_text(f"[extractor]\nprices = {{ input = 1000, output = 2000{cached_price} }}\n")
    said = metaviews("run", "view.yaml", "inbox", *desk.flags, "--config", config).out
    calls = len(desk.endpoint.requests)
    assert f"({800 * calls:,} cached)" in said
    assert f"cost {cost_of_a_call * calls:.4f}" in said
    with Store(desk.folder / ".metaviews") as store:
        assert replies.spent_by(store, view_id=1).cached_tokens == 800 * calls
