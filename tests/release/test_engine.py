"""Stored parses and verdicts are redone only when a version is raised, so other results need another version."""

import json

from tests.release import engine

RECORDED = json.loads(engine.RECORD.read_text(encoding="utf-8"))
RECORD_AGAIN = "Then record the results: python -m tests.release.engine"


def is_raised(name):
    return engine.VERSIONS[name] > RECORDED["versions"][name]


def test_other_text_comes_with_a_new_parser_version():
    if not is_raised("parser"):
        assert engine.texts() == RECORDED["texts"], f"Raise PARSER_VERSION. {RECORD_AGAIN}"


def test_other_grids_come_with_a_new_version():
    if not (is_raised("parser") or is_raised("loop")):
        assert engine.grids() == RECORDED["grids"], f"Raise LOOP_VERSION. {RECORD_AGAIN}"


def test_no_version_goes_back():
    assert all(engine.VERSIONS[name] >= recorded for name, recorded in RECORDED["versions"].items())
