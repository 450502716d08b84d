"""Command lines: reading, completing and spelling them."""
