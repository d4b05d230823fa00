"""Visits the dashboard's page in a browser's tab."""

from contextlib import contextmanager

from playwright.sync_api import expect

MARKUP = "<script>window.ran = 1</script><img src=x onerror=window.ran=1>"
FOCUSED = "document.activeElement.ariaLabel ?? document.activeElement.textContent"


@contextmanager
def visit(tab, dashboard, path="", width=1120):
    """The page must raise nothing, load nothing from elsewhere, and never be loaded again."""
    errors, requests = [], []
    listeners = {
        "pageerror": lambda one: errors.append(one),
        "request": lambda one: requests.append(one),
    }
    tab.set_viewport_size({"width": width, "height": 700})
    for event, listener in listeners.items():
        tab.on(event, listener)
    try:
        tab.goto(f"{dashboard.url}/#/{path}")
        expect(tab.locator("#connection")).to_have_text("Live")
        yield tab
        assert errors == [] and tab.evaluate("window.ran") is None
        assert all(request.url.startswith(dashboard.url) for request in requests)
        assert sum(request.is_navigation_request() for request in requests) == 1
    finally:
        for event, listener in listeners.items():
            tab.remove_listener(event, listener)
        tab.goto("about:blank")


def region(page, name):
    return page.get_by_role("region", name=name, exact=True)


def press(holder, name):
    holder.get_by_role("button", name=name, exact=True).click()
