"""Files and history. The public interface is `open_session` and, of its result, `state`, `do` and `close`."""

from affray.saves.sessions.opening import open_session

__all__ = ["open_session"]
