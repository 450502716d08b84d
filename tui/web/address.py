"""Where the page is: a network address, a port, and a code that outlasts a restart."""

import errno
import os
import re
import secrets
import socket
from contextlib import suppress
from ipaddress import IPv4Address

import ifaddr

from affray.rules.errors import AffrayError
from affray.rules.text import in_quotes
from affray.saves.disk import atomic, folders

USUAL_PORT = 8642
_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # none that is mistaken for another
_CODE_LENGTH = 6
_VIRTUAL = re.compile(
    r"^(tun|tap|utun|wg|br-|bridge|veth|vmnet|vmenet|vnic|vbox|virbr|zt)|docker|tailscale|vpn|virtual|vethernet",
    re.I,
)


def network_addresses() -> list[str]:
    """This computer's IPv4 addresses, those that a phone on the same Wi-Fi is likeliest to reach first."""
    found = [
        (bool(_VIRTUAL.search(adapter.nice_name)), not address.is_private, one.ip[:4] != "192.", one.ip)
        for adapter in ifaddr.get_adapters()
        for one in adapter.ips
        if isinstance(one.ip, str)
        and not ((address := IPv4Address(one.ip)).is_loopback or address.is_link_local)
    ]
    return [ranked[-1] for ranked in sorted(found)]


def unused_by(address: str, hosts: list[str]) -> list[str]:
    return [host for host in hosts if f"//{host}:" not in address]


def lasting_code() -> str:
    path = folders.memory_file().with_name("page-code.txt")
    with suppress(OSError):
        if re.fullmatch(f"[{_LETTERS}]{{{_CODE_LENGTH}}}", code := path.read_text("latin-1").strip()):
            return code
    code = "".join(secrets.choice(_LETTERS) for _ in range(_CODE_LENGTH))
    with suppress(AffrayError):  # the page works all the same, at another address next time
        atomic.make_folder(path.parent)
        atomic.write_atomically(path, [code.encode()], False)
    return code


def listen(host: str, port: int) -> socket.socket:
    if not (host := host or next(iter(network_addresses()), "")):
        raise AffrayError("This computer is on no network. Join the players' Wi-Fi, or start a hotspot.")
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise PortInUse(f"Port {port} is in use, perhaps by another Affray.") from None
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else "there is no such address"
        raise AffrayError(f"The page can't be served at {in_quotes(host)}, port {port}: {reason}.") from None


class PortInUse(AffrayError):
    pass


def address_of(listener: socket.socket, code: str) -> str:
    host, port, *_ = listener.getsockname()
    if host in ("0.0.0.0", "::"):
        host = next(iter(network_addresses()), "127.0.0.1") if host == "0.0.0.0" else "::1"
    return f"http://{f'[{host}]' if ':' in host else host}:{port}/{code}/"
