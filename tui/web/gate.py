"""Who may see the page: those who read, by address, with the code."""

import re
import secrets
import time
from collections import Counter
from ipaddress import ip_address

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

WRONG_CODES_A_MINUTE = 10
_MOST_GUESSES = 1_000  # from everyone together, which also bounds the counter
_HOST = re.compile(r"(?:\[([^\]]*)\]|([^:]*))(?::[0-9]{1,5})?")


def _is_direct(header: str) -> bool:
    """Any other name might be another site's, pointed here to read the page."""
    if not (found := _HOST.fullmatch(header)):
        return False
    name = found[1] or found[2] or ""
    try:
        return name.lower() == "localhost" or bool(ip_address(name))
    except ValueError:
        return False


class Gate:
    def __init__(self, app: ASGIApp, code: str) -> None:
        self._app = app
        self._code = code
        self._minute = time.monotonic()
        self._guesses: Counter[str] = Counter()
        self._admitted: set[str] = set()

    def _refusal(self, request: Request, code: str) -> Response | None:
        if request.method not in ("GET", "HEAD"):
            return PlainTextResponse("This page is read-only.", 405, {"Allow": "GET, HEAD"})
        if not _is_direct(request.headers.get("host", "")):
            return PlainTextResponse("Use the address that the GM's screen shows.", 400)
        if time.monotonic() - self._minute > 60:
            self._minute, self._guesses = time.monotonic(), Counter()
        client = request.client.host if request.client else ""
        right = secrets.compare_digest(code.lower().encode(errors="replace"), self._code.encode())
        guessing = self._guesses[client] >= WRONG_CODES_A_MINUTE or self._guesses.total() >= _MOST_GUESSES
        if guessing and not (right and client in self._admitted):
            return PlainTextResponse("Too many wrong codes. Wait a minute.", 429, {"Retry-After": "60"})
        if not right:
            self._guesses[client] += 1
            return PlainTextResponse("The address ends with a code. Ask the GM for it.", 404)
        self._admitted.add(client)
        return None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        code, slash, rest = scope["path"][1:].partition("/")
        answer = self._refusal(Request(scope), code) or self._app
        await answer({**scope, "path": f"/{self._code}{slash}{rest}"}, receive, send)
