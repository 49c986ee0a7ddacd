from extraction.operations.run import batch, processes
from tests.conftest import bill, truthful


def test_big_batch_on_other_cores_gives_the_same_grid_and_calls_even_if_a_process_is_killed(desk, monkeypatch):
    for number in range(8):
        desk.put(f"inbox/{number}.txt", bill(number, contact=f"Desk {'ABCDEFGH'[number]}"))
    alone, needed = desk.rows(workspace="alone"), len(desk.endpoint.requests)
    children, fallen_back, start, settle = [], [], processes.Child, processes.settle_safely

    def kill_the_first(request):
        children[0].process.kill()
        return truthful(request)

    monkeypatch.setattr(batch, "_WORTH_PROCESSES", 1)
    monkeypatch.setattr(processes, "_FEW", 0)
    monkeypatch.setattr(processes, "_MOST", 2)
    monkeypatch.setattr(batch, "cores", lambda: 2)
    monkeypatch.setattr(processes, "Child", lambda module: children.append(start(module)) or children[-1])
    monkeypatch.setattr(processes, "settle_safely", lambda *given: fallen_back.append(given) or settle(*given))
    desk.endpoint.handler = kill_the_first
    assert (desk.rows(), len(desk.endpoint.requests)) == (alone, 2 * needed)
    assert (len(children), len(fallen_back)) == (2, 1)
    assert None not in [child.process.poll() for child in children]
