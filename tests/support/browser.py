"""Headless Chromium. Run as a module, it says what to install if there is none."""

import os
import shutil
from contextlib import contextmanager

MISSING = (
    "The dashboard's page was not tried, for want of Chromium. Install it, as with "
    "`apt-get install chromium`, or name a Chromium or Chrome in MINEFLEET_TEST_BROWSER."
)

_NAMES = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)
_OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


def find_chromium():
    if named := os.environ.get("MINEFLEET_TEST_BROWSER"):
        return shutil.which(named) or named
    return next(filter(None, map(shutil.which, _NAMES)), None)


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        flags = [*_OFFLINE, "--disable-gpu", "--no-proxy-server"]
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=flags)
        try:
            yield browser
        finally:
            browser.close()


if __name__ == "__main__" and not find_chromium():
    print(MISSING)
