"""Chromium. Each test also fails on a script error, a blocked resource or a request to another site."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from extraction.operations.access import keys
from extraction.store.database import Store

QUIET = "gpu quic background-networking component-update sync"
expect.set_options(timeout=30_000)


@pytest.fixture(scope="package")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    assert program, "These tests need chromium on PATH."
    with sync_playwright() as playwright:
        flags = ["--no-first-run", *(f"--disable-{name}" for name in QUIET.split())]
        yield playwright.chromium.launch(executable_path=program, args=flags)


@pytest.fixture
def visit(browser, serve):
    """Opens the page in a browser of its own: as `metaviews review` does, or signed in with a new key for `person`."""
    faults, contexts = [], []

    def open_page(served, fragment=None, person=None, url=None, **settings):
        url = url or served.url
        if person:
            fragment = f"#sign-in={served.key('reviewer', person)}"
        elif fragment is None:
            with Store() as store:
                fragment = f"#sign-in={keys.sign_in_link(store, keys.local_principal())}"
        contexts.append(browser.new_context(**{"viewport": {"width": 1280, "height": 800}} | settings))
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
        page.on("request", lambda asked: url in asked.url or faults.append(asked.url))
        page.goto(f"{url}/{fragment}")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults
