"""Who may see the page: those who read, by address, with the code."""

import re
import secrets
import time
from ipaddress import ip_address

from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

WRONG_CODES_A_MINUTE = 10
_MOST_GUESSES = 1_000  # from everyone together, which also bounds their record
_HOST = re.compile(r"(?:\[([^\]]*)\]|([^:]*))(?::[0-9]{1,5})?")


def _is_direct(header: str) -> bool:
    """Whether a Host header is an IP address or localhost. Any other name may be another site's."""
    found = _HOST.fullmatch(header)
    if not found:
        return False
    name = found[1] or found[2] or ""
    try:
        return name.lower() == "localhost" or bool(ip_address(name))
    except ValueError:
        return False


def _notice(heading: str, advice: str, status: int, headers: dict[str, str] | None = None) -> Response:
    """Make a short notice in HTML, since a phone shows plain text in tiny letters."""
    page = (
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<meta name="color-scheme" content="light dark"><title>Affray</title><link rel="icon" href="data:,">'
        f"<h1>{heading}</h1><h2>{advice}</h2></html>"
    )
    return HTMLResponse(page, status, headers)


class Gate:
    """Middleware that lets through only requests that may see the page."""

    def __init__(self, app: ASGIApp, code: str) -> None:
        self._app = app
        self._code = code
        self._minute = time.monotonic()
        self._guesses: dict[str, set[int]] = {}  # by device; the same wrong code again is no new guess
        self._admitted: set[str] = set()

    def _refusal(self, request: Request, code: str) -> Response | None:
        if request.method not in ("GET", "HEAD"):
            return PlainTextResponse("This page is read-only.", 405, {"Allow": "GET, HEAD"})
        if not _is_direct(request.headers.get("host", "")):
            return _notice("That address is wrong.", "Use the one that the GM's screen shows.", 400)
        if time.monotonic() - self._minute > 60:
            self._minute = time.monotonic()
            self._guesses = {}
        client = request.client.host if request.client else ""
        right = secrets.compare_digest(code.lower().encode(errors="replace"), self._code.encode())
        tried = self._guesses.get(client, set())
        everyone = sum(map(len, self._guesses.values()))
        guessing = len(tried) >= WRONG_CODES_A_MINUTE or everyone >= _MOST_GUESSES
        if guessing and not (right and client in self._admitted):
            return _notice(
                "Too many wrong codes.", "Wait a minute, and try again.", 429, {"Retry-After": "60"}
            )
        if not right:
            self._guesses[client] = tried | {hash(code)}
            heading = "That code is wrong." if code else "The code is missing."
            return _notice(heading, "The address ends with a code of six characters. Ask the GM for it.", 404)
        self._admitted.add(client)
        return None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        code, slash, rest = scope["path"][1:].partition("/")
        answer = self._refusal(Request(scope), code) or self._app
        await answer({**scope, "path": f"/{self._code}{slash}{rest}"}, receive, send)
