"""What a person does in the page, and a network that holds requests back."""

from playwright.sync_api import expect

_PAUSE = "new Promise((resolve) => setTimeout(resolve, 320))"
"""Just over the gap that parts a command from typing, and on the page's own timers, so that load changes nothing."""


def press(page, key):
    """A key by itself, as a command."""
    page.evaluate(_PAUSE)
    page.keyboard.press(key)
    page.evaluate(_PAUSE)


def burst(page, text):
    """Characters with no time between the first two, however busy the machine is."""
    page.evaluate(
        """(keys) => keys.forEach((key) => {
            const event = new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true });
            document.activeElement.dispatchEvent(event);
        })""",
        list(text[:2]),
    )
    page.keyboard.type(text[2:])


def open_first_row(page):
    expect(page.locator("tr.pointed")).to_be_visible()
    page.keyboard.press("Enter")
    expect(page.locator(".word").first).to_be_attached()


def at_row(page, name):
    expect(page.locator("aside h1")).to_have_text(name)
    expect(page.locator(".paper img").first).to_be_attached()


def cell(page, column):
    return page.locator(f".cell[data-column={column}]")


def choose(page, column):
    if "chosen" not in cell(page, column).get_attribute("class"):
        cell(page, column).locator(".summary").click()


def edit(page, column, text):
    choose(page, column)
    page.keyboard.type(f"e{text}")


def upload(page, name, text, label="Choose documents"):
    page.get_by_label(label).set_input_files({"name": name, "mimeType": "text/plain", "buffer": text.encode()})


class Slow:
    """Requests to addresses that match wait until `arrive` or `fail`."""

    def __init__(self, page, pattern):
        self._page, self._held, self._open = page, [], False
        page.route(pattern, lambda route: route.continue_() if self._open else self._held.append(route))

    def _take(self):
        for _ in range(600):
            if self._held:
                self._open = True
                return self._held
            self._page.wait_for_timeout(50)
        raise AssertionError("The request was never made.")

    def arrive(self):
        for route in self._take():
            route.continue_()

    def fail(self):
        for route in self._take():
            route.abort()
