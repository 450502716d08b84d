from tests.expedition import expedition

__all__ = ["expedition"]
