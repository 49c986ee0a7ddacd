import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pytest

from extraction.core.errors import WorkspaceError
from extraction.core.records import Usage
from extraction.models.caller import Caller
from extraction.models.config import Prices
from extraction.models.question import Fault, Reply
from extraction.models.throttle import Throttle
from tests.models.asking import ANSWER, ask, endpoint_at, in_turn, question
from tests.scripted import ScriptedEndpoint, completion


def test_stored_reply_costs_nothing():
    run = ask(in_turn(), lookup=lambda question: Reply(ANSWER, Usage(1, 9, 9)))
    assert (run.reply, run.requests, run.kept) == (Reply(ANSWER), [], [])


def test_threads_share_the_concurrency_and_get_their_own_replies_in_order():
    together, flying, most = threading.Barrier(4, timeout=30), set(), []

    def handler(request):
        flying.add(request.prompt)
        most.append(len(flying))
        together.wait()
        flying.remove(request.prompt)
        return {"Total (€)": request.prompt}

    batches = [[f"{thread}.{n}" for n in range(4)] for thread in range(3)]
    with ScriptedEndpoint(handler) as server:
        endpoint = endpoint_at(server)
        with Caller(4, endpoints=[endpoint]) as caller, ThreadPoolExecutor(3) as pool:
            replies = list(pool.map(caller.ask, [[question(endpoint, text) for text in batch] for batch in batches]))
    assert [[reply.data["Total (€)"] for reply in batch] for batch in replies] == batches
    assert max(most) == 4


def test_reply_is_kept_while_a_slower_one_is_still_out():
    kept = threading.Event()
    with ScriptedEndpoint(lambda request: ANSWER if request.prompt == "quick" or kept.wait(30) else "late") as server:
        endpoint = endpoint_at(server)
        with Caller(2, endpoints=[endpoint], keep=lambda *_: kept.set()) as caller:
            replies = caller.ask([question(endpoint, "slow"), question(endpoint, "quick")])
    assert [reply.data for reply in replies] == [ANSWER] * 2


def test_reply_that_cannot_be_kept_stops_the_spending():
    def keep(*_):
        raise WorkspaceError("disk full")

    with ScriptedEndpoint(in_turn()) as server:
        endpoint = endpoint_at(server)
        with Caller(endpoints=[endpoint], keep=keep) as caller:
            with pytest.raises(WorkspaceError):
                caller.ask([question(endpoint)])
            assert caller.ask([question(endpoint, "more")])[0].fault is Fault.STOPPED
    assert len(server.requests) == 1


def test_stop_does_not_wait_for_calls_in_flight():
    release = threading.Event()

    def handler(request):
        caller.stop("Interrupted.")
        return release.wait(30) and ANSWER

    with ScriptedEndpoint(handler) as server:
        endpoint = endpoint_at(server)
        with Caller(endpoints=[endpoint]) as caller:
            assert caller.ask([question(endpoint)]) == [Reply(None, fault=Fault.STOPPED, detail="Interrupted.")]
        release.set()


@pytest.mark.parametrize("concurrency", [1, 16])
def test_budget_stops_cleanly_within_one_reply(concurrency):
    run = ask(
        lambda _: completion(ANSWER, usage=(15, 45)), map(str, range(20)), concurrency=concurrency, budget_tokens=300
    )
    assert (run.caller.usage, len(run.requests), len(run.kept)) == (Usage(5, 75, 225), 5, 5)
    assert [reply.fault for reply in run.replies].count(Fault.STOPPED) == 15
    assert "--budget-tokens" in str(run.caller.stopped)


def test_cost_is_exact_and_shown_only_where_prices_are_given():
    reply, prices = completion(ANSWER, usage=(1000, 100)), Prices(input="0.15", output="0.60")
    assert ask(in_turn(reply), settings={"prices": prices}).caller.cost == Decimal("0.00021")
    assert ask(in_turn(reply)).caller.cost is None


def test_works_inside_a_running_event_loop_as_in_a_notebook():
    async def cell():
        return ask(in_turn()).reply.data

    assert asyncio.run(cell()) == ANSWER


def test_push_back_halves_the_calls_in_flight_until_answers_come():
    async def most_at_once(throttle):
        flying = []

        async def call():
            async with throttle.slot():
                flying.append(1)
                await asyncio.sleep(0.001)
                return len(flying), flying.pop()

        return max(await asyncio.gather(*(call() for _ in range(16))))[0]

    async def scenario():
        throttle = Throttle(8)
        throttle.push_back(0)
        slowed = await most_at_once(throttle)
        for _ in range(20):
            throttle.ease()
        return slowed, await most_at_once(throttle)

    assert asyncio.run(scenario()) == (4, 8)
