"""Starting and stopping the players' page, and the QR code that leads to it."""

from collections.abc import Callable
from functools import partial
from itertools import zip_longest

import segno

from affray.rules.errors import AffrayError
from affray.rules.text import listed, plural
from affray.saves.settings import PageAddress
from affray.tui.screen.drawing.rows import Row, Span, wrapped
from affray.tui.screen.play.controller import Controller
from affray.tui.screen.prompts.pages import Reader
from affray.tui.web.address import PortInUse, network_addresses, unused_by
from affray.tui.web.server import Page

_NOBODY = (
    "Nobody has it open yet. Phones must be on this computer's Wi-Fi. "
    "A guest network or a firewall may block them."
)


def qr_rows(text: str) -> list[Row]:
    """Draw a QR code, two modules to a cell. The top one is the background, which fills the cell."""
    modules = [list(row) for row in segno.make_qr(text, error="l").matrix_iter(border=2)]
    modules.append(modules[0])  # a code has an odd number of rows
    return [
        [
            Span(" " if top == bottom else "▄", "qr reverse" if top else "qr")
            for top, bottom in zip(upper, lower, strict=True)
        ]
        for upper, lower in zip(modules[::2], modules[1::2], strict=True)
    ]


def _rows(page: Page, code: list[Row], others: list[str], width: int) -> list[Row]:
    paragraphs = [
        Span("Scan the code, or type:"),
        Span(page.address, "bold"),
        Span(f"{plural(page.viewers, 'viewer')}.", "good") if page.viewers else Span(_NOBODY, "notice"),
        Span("Anyone on this network who has the address sees what the players see.", "quiet"),
        *([Span(f"This computer is also at {listed(others)}.", "quiet")] if others else []),
    ]
    blank = Span(" " * len(code[0]))
    beside = [row for one in paragraphs for row in ([], *wrapped([one], max(20, width - len(code[0]) - 2)))]
    return [[*(line or [blank]), Span("  "), *(row or [])] for line, row in zip_longest(code, beside)]


def _resume_next_time(view: Controller, address: PageAddress | None) -> None:
    if view.host.memory.resume_sharing != address:
        view.host.memory.resume_sharing = address
        view.host.memory.save()


def _stop(view: Controller) -> None:
    view.host.sharing.stop()
    _resume_next_time(view, None)
    view.say("The players' page has stopped. Next time it has the same address.")


def _show_code(view: Controller, page: Page, host: str, port: int | None) -> None:
    resumes = bool(view.host.memory.resume_sharing)

    def switch_resuming() -> None:
        _resume_next_time(view, None if resumes else PageAddress(host, page.port))
        _show_code(view, page, host, port)

    addresses = [] if view.host.settings.page_host else network_addresses()
    others = unused_by(page.address, addresses)
    extra: dict[str, tuple[str, Callable[[], object]]] = {
        "r": ("Don't resume" if resumes else "Resume after a restart", switch_resuming),
        "V": ("Stop sharing", lambda: _stop(view)),
    }
    if others:
        if host in addresses:
            following = addresses[(addresses.index(host) + 1) % len(addresses)]
        else:
            following = others[0]
        extra["tab"] = ("Next address", lambda: _start(view, following, port))
    note = "Sharing goes on when you leave this page."
    if resumes:
        note = "Sharing goes on, and resumes when you next open Affray."
    view.ask(Reader("The players' page", partial(_rows, page, qr_rows(page.address), others), note, extra))


def _start(view: Controller, host: str, port: int | None) -> None:
    try:
        page = view.host.sharing.start(host, port)
    except PortInUse as error:
        view.choose("Share", str(error), {"On another port": lambda: _start(view, host, 0)})
        return
    if view.host.memory.resume_sharing:
        _resume_next_time(view, PageAddress(host, page.port))
    _show_code(view, page, host, port)


def resume_sharing(view: Controller) -> str:
    """Share the page again, and return what to tell the GM. Settings outrank the last address."""
    settings = view.host.settings
    before = view.host.memory.resume_sharing
    assert before
    try:
        page = view.host.sharing.start(settings.page_host or before.host, settings.page_port or before.port)
    except AffrayError as error:
        return f"Sharing could not resume. {error}"
    return f"The players' page is shared again, at {page.address}"


def switch_sharing(view: Controller) -> None:
    """Start sharing the players' page, or stop if it is being shared."""
    settings = view.host.settings
    if view.host.sharing.page:
        return _stop(view)
    return _start(view, settings.page_host, settings.page_port)
