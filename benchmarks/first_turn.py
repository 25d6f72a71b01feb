"""From a click on Play against a bot to "Your turn" on screen, in Chromium."""

import time

import numpy as np
from playwright.sync_api import sync_playwright

from tests.harness.pages import CHROMIUM_FLAGS, chromium_path
from tests.harness.standalone import running_site

TRIALS = 20


def main() -> None:
    times = []
    with running_site("embedded") as site, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium_path(), args=CHROMIUM_FLAGS)
        for _ in range(TRIALS):
            with browser.new_context() as visitor:
                page = visitor.new_page()
                page.goto(f"{site.url}/play/")
                page.get_by_label("Opponent").select_option(label="House Random Bot (bot)")
                started = time.perf_counter()
                page.get_by_role("button", name="Play Connect Four", exact=True).click()
                page.wait_for_url("**/matches/*/", wait_until="commit")
                page.wait_for_function("() => document.title.startsWith('Your turn')")
                times.append(time.perf_counter() - started)
    print(f"median {np.median(times):.2f} s, slowest {max(times):.2f} s")


if __name__ == "__main__":
    main()
