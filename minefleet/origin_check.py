"""Tells a request from the user's own browser tab or program from one that another site made."""

from collections.abc import Mapping
from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit


def why_forbidden(method: str, headers: Mapping[str, str], *, has_password: bool) -> str | None:
    """`headers` must ignore letter case, as those of web frameworks do."""
    # A site can point its own name at 127.0.0.1, and is then of the same origin as we are.
    if not has_password and not _is_loopback(headers.get("host", "")):
        return "Open this as 127.0.0.1 or localhost, or set MINEFLEET_WEB_PASSWORD."
    if _is_from_another_site(method, headers):
        return "Requests from other sites' pages are not allowed."
    return None


def _is_loopback(host: str) -> bool:
    with suppress(ValueError):
        name = urlsplit(f"//{host}").hostname or ""
        return name == "localhost" or ip_address(name).is_loopback
    return False


def _is_from_another_site(method: str, headers: Mapping[str, str]) -> bool:
    """Programs send neither header. Browsers send the first, or over plain HTTP the second."""
    if site := headers.get("sec-fetch-site"):
        is_link = method == "GET" and headers.get("sec-fetch-dest") == "document"
        return site not in ("same-origin", "none") and not is_link
    origin = headers.get("origin")
    return origin is not None and origin.partition("://")[2] != headers.get("host")
