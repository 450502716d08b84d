"""Styled rows, and the one widget that paints them."""
