"""Clients of a page that the test itself serves on 127.0.0.1."""

import json
import time
from http.client import HTTPConnection
from urllib.parse import urlsplit


def get(address, path="", method="GET", **headers):
    parts = urlsplit(address)
    assert parts.hostname == "127.0.0.1"
    connection = HTTPConnection(parts.netloc, timeout=30)
    connection.request(
        method, path if path.startswith("/") else parts.path + path, headers=headers | {"Connection": "close"}
    )
    return connection.getresponse()


def next_message(stream):
    while not (line := stream.readline()).startswith(b'data: {"'):
        assert line, "the stream ended"
    return json.loads(line[6:])


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)
