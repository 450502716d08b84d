"""A program running in a real pseudo-terminal. POSIX only."""

import os
import select
import signal
import struct
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pyte

AFFRAY = str(Path(sys.executable).with_name("affray"))
PYTHON_AFFRAY = (sys.executable, "-m", "affray.tui")  # Windows keeps its scripts elsewhere
PATIENCE = 60


class Terminal:
    def __init__(self, *command, size=(80, 24), env=(), before=None):
        import fcntl
        import termios

        self.handle, self.far_end = os.openpty()
        fcntl.ioctl(self.far_end, termios.TIOCSWINSZ, struct.pack("HHHH", size[1], size[0], 0, 0))
        self.modes_before = termios.tcgetattr(self.far_end)

        def prepare():
            fcntl.ioctl(0, termios.TIOCSCTTY, 0)
            signal.signal(signal.SIGINT, signal.SIG_DFL)  # a test run in the background ignores it
            if before:
                before()

        inherited = {key: value for key, value in os.environ.items() if key not in ("COLUMNS", "LINES")}
        self.output = b""
        self._screen = pyte.Screen(*size)
        self._stream, self._fed = pyte.ByteStream(self._screen), 0
        self.started = time.perf_counter()
        self.process = subprocess.Popen(
            list(map(str, command)),
            stdin=self.far_end,
            stdout=self.far_end,
            stderr=self.far_end,
            env={**inherited, "TERM": "xterm-256color", "COLORTERM": "truecolor", **dict(env)},
            start_new_session=True,
            preexec_fn=prepare,
        )

    def send(self, keys):
        os.write(self.handle, keys.encode() if isinstance(keys, str) else keys)

    def read(self, seconds):
        """Whether anything came within that time."""
        if not select.select([self.handle], [], [], seconds)[0]:
            return False
        self.output += os.read(self.handle, 2**16)
        return True

    @property
    def text(self):
        self._stream.feed(self.output[self._fed :])
        self._fed = len(self.output)
        return "\n".join(self._screen.display)

    def wait_until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline, f"gave up waiting; the screen shows:\n{self.text}"
            self.read(0.02)

    def wait_for(self, text):
        self.wait_until(lambda: text in self.text)

    def finish(self):
        self.wait_until(lambda: self.process.poll() is not None)
        while self.read(0):
            pass
        return self.process.returncode

    def restored(self):
        import termios

        left_screen = self.output.rfind(b"\x1b[?1049l") > self.output.rfind(b"\x1b[?1049h")
        return left_screen and termios.tcgetattr(self.far_end) == self.modes_before

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        for handle in (self.handle, self.far_end):
            with suppress(OSError):
                os.close(handle)
