"""`affray watch --web`."""

import time
from argparse import Namespace

from affray.rules.errors import AffrayError
from affray.rules.text import plural
from affray.saves.sessions.following import Follower
from affray.saves.settings import load_settings
from affray.tui.console.output import warn
from affray.tui.web.address import PortInUse, network_addresses, unused_by
from affray.tui.web.server import Page

_POLL_SECONDS = 0.02


def serve(args: Namespace) -> None:
    """Serve the players' page for a file until interrupted."""
    follower = Follower(args.file)
    settings = load_settings()
    if args.port is not None and not 0 <= args.port <= 65_535:
        raise AffrayError(f"--port: {args.port} is out of range. Use 0 to 65535.")
    try:
        page = Page(
            follower.display,
            args.host or settings.page_host,
            settings.page_port if args.port is None else args.port,
        )
    except PortInUse as error:
        raise AffrayError(f"{error} --port 0 picks a free one.") from None
    try:
        print(page.address, flush=True)
        if args.host:
            others = []
        else:
            others = unused_by(page.address, network_addresses())
        warn(*settings.problems, "The players open that address. Ctrl+C stops sharing.")
        warn(*(f"If they are on another network, try --host {one}" for one in others))
        viewers = 0
        while True:
            time.sleep(_POLL_SECONDS)
            if follower.poll():
                page.show(follower.display, follower.notice)
            if viewers != page.viewers:
                viewers = page.viewers
                warn(f"{plural(viewers, 'viewer')}.")
    finally:
        page.stop()
