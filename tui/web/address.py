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
    """List this computer's IPv4 addresses, the likeliest for a phone on its Wi-Fi first."""
    found = []
    for adapter in ifaddr.get_adapters():
        is_virtual = bool(_VIRTUAL.search(adapter.nice_name))
        for one in adapter.ips:
            if not isinstance(one.ip, str):  # IPv6
                continue
            address = IPv4Address(one.ip)
            if not (address.is_loopback or address.is_link_local):
                found.append((is_virtual, not address.is_private, not one.ip.startswith("192."), one.ip))
    return [ranked[-1] for ranked in sorted(found)]


def unused_by(address: str, hosts: list[str]) -> list[str]:
    """Return the hosts other than the one in this address."""
    return [host for host in hosts if f"//{host}:" not in address]


def lasting_code() -> str:
    """Return the code in the page's address, making and saving one the first time."""
    path = folders.memory_file().with_name("page-code.txt")
    with suppress(OSError):
        code = path.read_text("latin-1").strip()
        if re.fullmatch(f"[{_LETTERS}]{{{_CODE_LENGTH}}}", code):
            return code
    code = "".join(secrets.choice(_LETTERS) for _ in range(_CODE_LENGTH))
    with suppress(AffrayError):  # the page works all the same, at another address next time
        atomic.make_folder(path.parent)
        atomic.write_atomically(path, [code.encode()], False)
    return code


def listen(host: str, port: int) -> socket.socket:
    """Open a listening socket. With no host, it takes the likeliest network address."""
    host = host or next(iter(network_addresses()), "")
    if not host:
        raise AffrayError("This computer is on no network. Join the players' Wi-Fi, or start a hotspot.")
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise PortInUse(f"Port {port} is in use, perhaps by another Affray.") from None
        if error.errno and error.errno > 0:
            reason = os.strerror(error.errno)
        else:
            reason = "there is no such address"
        raise AffrayError(f"The page can't be served at {in_quotes(host)}, port {port}: {reason}.") from None


class PortInUse(AffrayError):
    pass


def address_of(listener: socket.socket, code: str) -> str:
    """Return the URL that the players should open."""
    host, port, *_ = listener.getsockname()
    if host in ("0.0.0.0", "::"):
        if host == "0.0.0.0":
            host = next(iter(network_addresses()), "127.0.0.1")
        else:
            host = "::1"
    return f"http://{f'[{host}]' if ':' in host else host}:{port}/{code}/"
