"""Pages of a view, whichever way they are found."""

import random
from itertools import product

from extraction.store import paging
from extraction.store.database import Store
from extraction.store.paging import Filter, Query


def fill(store, chance):
    store.query("INSERT INTO views (id, name) VALUES (1, 'Bills')")
    for row in range(1, 301):
        path = f"{chance.choice(['In_box', 'in-box', '100%'])}/{chance.random()}"
        status = chance.choice(["verified", "verified", "review"])
        store.query("INSERT INTO files (id, location, path) VALUES (?1, ?2, ?2)", row, path)
        store.query("INSERT INTO rows (id, view_id, file_id, status) VALUES (?1, 1, ?1, ?2)", row, status)
        if row % 9 == 0:
            store.query("UPDATE rows SET duplicate_of = ? WHERE id = ?", row - chance.randrange(1, 9), row)
            continue
        total = chance.randrange(100) if chance.random() < 0.9 else None
        store.query("INSERT INTO cells VALUES (?, 'total', 1, ?, ?)", row, status, total)


def test_each_page_is_its_part_of_the_whole_list(tmp_path):
    filters = [(), [Filter("total", "min", 30)], [Filter("total", "empty", None)]]
    with Store(tmp_path, create=True) as store, store.transaction():
        fill(store, random.Random(1))
        for choices in product([None, ["verified"]], ["", "BOX"], filters, [None, "total"], [False, True]):
            whole, total = paging.page(store, query := Query(1, *choices))
            assert 0 < total == len(whole)
            for offset in (0, 3, 12, total - 2, total):
                assert paging.page(store, query, 3, offset) == (whole[offset : offset + 3], total)


def test_part_of_a_path_is_taken_literally_in_any_case(tmp_path):
    with Store(tmp_path, create=True) as store, store.transaction():
        fill(store, random.Random(1))
        paths = [path.lower() for (path,) in store.query("SELECT path FROM files")]
        for part in ("IN_B", "%", "!", "*", "[", "]"):
            assert paging.page(store, Query(1, file=part))[1] == sum(part.lower() in path for path in paths)
