"""Serving the page from a thread of its own. It holds one message, the latest, however slow a viewer is."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from pathlib import Path
from threading import Thread

import msgspec
import uvicorn
from sse_starlette import EventSourceResponse, ServerSentEvent
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from affray.rules.history.display import PlayersDisplay
from affray.tui.web.address import USUAL_PORT, address_of, lasting_code, listen
from affray.tui.web.gate import Gate
from affray.tui.web.idle import impatient_protocol

MOST_VIEWERS = 64
_BEAT_SECONDS = 4  # page.js gives up after two are missed
_STALL_SECONDS = 10
_FILES = {
    "": ("page.html", "text/html"),
    "page.js": ("page.js", "text/javascript"),
    "page.css": ("page.css", "text/css"),
}
_HEADERS = [
    ("Content-Security-Policy", "default-src 'self'; img-src data:; frame-ancestors 'none'"),
    ("X-Content-Type-Options", "nosniff"),
    ("Referrer-Policy", "no-referrer"),
    ("Connection", "close"),  # so that a connection is only ever idle before its one request
]
_FRESH = {"Cache-Control": "no-store"}


def display_json(display: PlayersDisplay, notice: str = "") -> bytes:
    """Encode the message that the page is sent."""
    heading = {"title": display.title, "between_fights": display.between_fights, "notice": notice}
    news = {"log": display.latest_lines(), "story": display.story, "roll": display.roll}
    return msgspec.json.encode(heading | msgspec.structs.asdict(display.view) | news)


class Page:
    """The page's server, which listens until `stop`. It calls `viewers_changed` on its own thread."""

    def __init__(
        self,
        display: PlayersDisplay,
        host: str = "",
        port: int | None = None,
        viewers_changed: Callable[[], None] = lambda: None,
    ) -> None:
        self._listener = listen(host, USUAL_PORT if port is None else port)
        code = lasting_code()
        self.address = address_of(self._listener, code)
        self.port: int = self._listener.getsockname()[1]
        self._latest = display_json(display)
        self._viewers: set[asyncio.Event] = set()
        self._viewers_changed = viewers_changed
        routes = [
            Route(f"/{code}/state.json", lambda _: Response(self._latest, 200, _FRESH, "application/json")),
            Route(f"/{code}/events", self._events),
            *(Route(f"/{code}/{path}", _file(*served)) for path, served in _FILES.items()),
        ]
        # A log line would land in the middle of the GM's screen.
        logging.getLogger("uvicorn.error").disabled = True
        config = uvicorn.Config(
            Gate(Starlette(routes=routes), code),
            http=impatient_protocol(),
            lifespan="off",
            ws="none",
            log_config=None,
            access_log=False,
            proxy_headers=False,
            server_header=False,
            headers=_HEADERS,
            limit_concurrency=4 * MOST_VIEWERS,
            timeout_graceful_shutdown=1,
        )
        # Windows' default loop closes the listening socket after one failed accept.
        self._server = uvicorn.Server(config)
        self._loop = asyncio.SelectorEventLoop()
        self._thread = Thread(target=self._serve, daemon=True)
        self._thread.start()

    def _serve(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._server.serve([self._listener]))

    @property
    def viewers(self) -> int:
        """How many browsers are connected."""
        return len(self._viewers)

    def show(self, display: PlayersDisplay, notice: str = "") -> None:
        """Send the display to every viewer, if it has changed."""
        # A step that the players can't see sends nothing, or its timing would betray it.
        message = display_json(display, notice)
        if message != self._latest:
            self._latest = message
            self._loop.call_soon_threadsafe(self._wake)

    def _wake(self) -> None:
        for viewer in self._viewers:
            viewer.set()

    def stop(self) -> None:
        """Stop the server, and free its port."""
        if not self._server.should_exit:
            self._loop.call_soon_threadsafe(self._end)
            self._thread.join(3)
            self._listener.close()

    def _end(self) -> None:
        self._server.should_exit = True
        self._wake()

    async def _stream(self) -> AsyncIterator[bytes]:
        changed = asyncio.Event()
        self._viewers.add(changed)
        self._viewers_changed()
        try:
            while not self._server.should_exit:
                changed.clear()
                yield b"data: %b\n\n" % self._latest
                await changed.wait()
        finally:
            self._viewers.discard(changed)
            self._viewers_changed()

    async def _events(self, request: Request) -> Response:
        if self.viewers >= MOST_VIEWERS:
            return PlainTextResponse(f"There are {MOST_VIEWERS} viewers already.", 429)
        if request.method == "HEAD":
            return Response(media_type="text/event-stream")
        return EventSourceResponse(
            self._stream(),
            ping=_BEAT_SECONDS,
            ping_message_factory=lambda: ServerSentEvent("{}", event="beat"),
            send_timeout=_STALL_SECONDS,
        )


def _file(name: str, media_type: str) -> Callable[[Request], Response]:
    content = Path(__file__).with_name(name).read_bytes()
    return lambda _: Response(content, 200, _FRESH, media_type)
