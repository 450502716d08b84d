"""Rows under a header, from text or a workbook."""
