"""Putting bytes on disk so that a crash leaves either the old file or the new one."""

import errno
import os
import stat
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from affray.rules.errors import AffrayError

if TYPE_CHECKING:
    from filelock import BaseFileLock

_REPLACE_TRIES = 10 if os.name == "nt" else 1  # Windows won't replace a file while someone is reading it
_NO_SYSTEM_LOCKS = (errno.ENOLCK, errno.EOPNOTSUPP, errno.ENOTSUP)
_MARKER_SUFFIX = ".in-use"


class NotSaved(AffrayError):
    """A file could not be written. Whatever was there before is untouched."""

    def __init__(self, path: Path, error: OSError | ValueError) -> None:
        self.cause = getattr(error, "strerror", None) or str(error)
        super().__init__(f"{path}: it could not be saved ({self.cause}).")


class InUse(AffrayError):
    """Another process is writing the session."""


def sync(handle: int) -> None:
    """Wait until an open file's bytes have reached the disk."""
    if sys.platform == "darwin":  # there, fsync stops at the drive's cache
        import fcntl

        with suppress(OSError):  # not every file system has it
            fcntl.fcntl(handle, fcntl.F_FULLFSYNC)
            return
    os.fsync(handle)


def real_path(path: Path) -> Path:
    """Follow a path's links. Unlike `Path.resolve`, this does not raise for a loop of them."""
    return Path(os.path.realpath(path))


def check_replaceable(path: Path) -> None:
    """Raises OSError unless the path is free or an ordinary file. A rename would destroy anything else."""
    try:
        mode = path.stat().st_mode
    except FileNotFoundError:
        return
    if stat.S_ISDIR(mode):
        raise OSError("it is a folder")
    if not stat.S_ISREG(mode):
        raise OSError("it is a pipe, a device or a socket, not an ordinary file")


def temporary_beside(target: Path) -> Path:
    return target.with_name(f".{target.name}.tmp")


def put_in_place(temporary: Path, target: Path, durable: bool) -> None:
    """Rename a temporary file over the target, keeping the target's permissions."""
    check_replaceable(target)
    with suppress(OSError):
        temporary.chmod(stat.S_IMODE(target.stat().st_mode))
    for tries_left in reversed(range(_REPLACE_TRIES)):
        try:
            temporary.replace(target)
            break
        except PermissionError:
            if not tries_left:
                raise
            time.sleep(0.02)
    if durable:
        _sync_folder(target.parent)


def write_atomically(path: Path, chunks: Iterable[bytes | memoryview], durable: bool = True) -> None:
    """Replace a file whole or not at all. Raises NotSaved."""
    temporary = None
    try:
        check_replaceable(path)
        target = real_path(path)  # a link stays a link
        temporary = temporary_beside(target)
        with temporary.open("wb") as file:
            file.writelines(chunks)
            file.flush()
            if durable:
                sync(file.fileno())
        put_in_place(temporary, target, durable)
    except (OSError, ValueError) as error:
        if temporary:
            with suppress(OSError, ValueError):
                temporary.unlink()
        raise NotSaved(path, error) from None


def _sync_folder(folder: Path) -> None:
    with suppress(OSError):  # Windows can't open a folder, and some file systems can't sync one
        handle = os.open(folder, os.O_RDONLY)
        try:
            sync(handle)
        finally:
            os.close(handle)


def make_folder(folder: Path) -> None:
    """Make a folder and its parents. Raises NotSaved."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except (OSError, ValueError) as error:
        raise NotSaved(folder, error) from None


def exists(path: Path) -> bool:
    """Whether anything has that name, even a broken link."""
    return os.path.lexists(path)  # unlike Path.exists, this never raises


def write_new(path: Path, text: str, overwrite: bool = False) -> None:
    """Write a text file, and refuse to replace one unless `overwrite` is set."""
    if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises for a folder that can't be entered)
        raise AffrayError(f"{path} is a folder. Add a name for the file.")
    if exists(path) and not overwrite:
        raise AffrayError(f"{path} exists already. Choose another name.")
    make_folder(path.parent)
    write_atomically(path, [text.encode()])


def signature(path: Path) -> tuple[int, ...] | None:
    """Return a value that changes whenever the file does, or None if there is no file."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


def take_lock(path: Path) -> "BaseFileLock":
    """Take the right to write a session, or raise InUse. The lock ends with the process."""
    from filelock import FileLock, Timeout  # slow to import, and readers don't need it

    lock: BaseFileLock
    advice = "Close that one, or look on with affray watch, show or replay."
    try:
        check_replaceable(path)
        target = real_path(path)
        lock = FileLock(target.with_name(f".{target.name}.lock"), timeout=0, thread_local=False)
        try:
            lock.acquire()
        except OSError as error:
            if error.errno not in _NO_SYSTEM_LOCKS:
                raise
            from filelock import SoftFileLock  # which is slower still

            # Some network shares have no locks. There a file that names its process stands for one.
            marker = target.with_name(f".{target.name}{_MARKER_SUFFIX}")
            advice += f" If it was on another computer and has ended, delete {marker}."
            lock = SoftFileLock(marker, timeout=0, thread_local=False)
            lock.acquire()
    except Timeout:
        raise InUse(f"{path} is in use: another Affray has it open for writing. {advice}") from None
    except (OSError, ValueError) as error:
        raise NotSaved(path, error) from None
    return lock


def release_lock(lock: "BaseFileLock | None") -> None:
    if lock:
        # Removed while still held: filelock makes a waiting process look again at a file that has gone.
        if not lock.lock_file.endswith(_MARKER_SUFFIX):  # releasing a marker removes it
            with suppress(OSError):
                Path(lock.lock_file).unlink()
        lock.release()
