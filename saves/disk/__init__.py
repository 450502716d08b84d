"""Bytes, text and TOML on disk."""
