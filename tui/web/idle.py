"""Dropping connections that ask for nothing. uvicorn would keep them for ever, and turn the players away."""

import asyncio

from uvicorn.protocols.http.h11_impl import H11Protocol

IDLE_SECONDS = 5.0
MOST_IDLE = 128


def impatient_protocol() -> type[H11Protocol]:
    """Make a protocol class, for one server, that closes connections that send no request."""
    idle: dict[H11Protocol, asyncio.TimerHandle] = {}  # the oldest first

    def forget(connection: H11Protocol) -> None:
        timer = idle.pop(connection, None)
        if timer:
            timer.cancel()

    def drop(connection: H11Protocol) -> None:
        forget(connection)
        connection.transport.abort()

    class Impatient(H11Protocol):
        def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
            super().connection_made(transport)
            idle[self] = self.loop.call_later(IDLE_SECONDS, drop, self)
            if len(idle) > MOST_IDLE:
                drop(next(iter(idle)))

        def data_received(self, data: bytes) -> None:
            super().data_received(data)
            if self.cycle:  # a whole request has come
                forget(self)

        def connection_lost(self, exc: Exception | None) -> None:
            forget(self)
            super().connection_lost(exc)

    return Impatient
