"""Telling what kind of file a key is, and handing it to the converter for that kind."""

import os
import re
from pathlib import Path

from affray.rules import limits
from affray.rules.errors import AffrayError
from affray.saves.disk.read import Decoded, decode, read_bytes
from affray.saves.readers.documents.document import NOTE_SUFFIXES, Document, Progress, check_length
from affray.saves.readers.documents.notes import Notes

_HTML_SUFFIXES = (".html", ".htm", ".xhtml")
KEY_SUFFIXES = (*NOTE_SUFFIXES, ".docx", ".pdf", *_HTML_SUFFIXES)
_HTML = re.compile(rb"(?i)(?:\xef\xbb\xbf)?\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html)\b")
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"


def _is_pdf(path: Path, data: bytes) -> bool:
    return data.startswith(b"%PDF") or path.suffix.lower() == ".pdf"


def _converted(path: Path, data: bytes, progress: Progress | None) -> Document | None:
    """The text of a PDF, a Word file or a web page. Their libraries are slow to import."""
    suffix = path.suffix.lower()
    if _is_pdf(path, data):
        from affray.saves.readers.documents.pdf import read_pdf

        return read_pdf(path, data, progress)
    if data.startswith(_OLD_OFFICE):
        raise AffrayError(
            "it is an old Word file, or is locked with a password. Save it as .docx with no password."
        )
    if data.startswith(b"PK\x03\x04") or suffix == ".docx":
        from affray.saves.readers.documents.word import markdown_of_word

        return Document(Decoded(markdown_of_word(data), "utf_8"))
    if _HTML.match(data) or suffix in _HTML_SUFFIXES:
        from affray.saves.readers.documents.web_pages import markdown_of_html

        return Document(Decoded(markdown_of_html(data), "utf_8"))
    return None


def read_document(path: Path, progress: Progress | None = None) -> Document:
    """Read a file or a folder of notes as text. Raises AffrayError, with the path and the cause."""
    is_folder = os.path.isdir(path)  # noqa: PTH112 (Path.is_dir raises for a folder that can't be entered)
    data = b"" if is_folder else read_bytes(path, limits.DOCUMENT_BYTES)
    try:
        if is_folder:
            return Notes(path).as_one_key()
        document = _converted(path, data, progress)
        if document:
            check_length(len(document.decoded.text))
            return document
        check_length(len(data))
        return Notes(path.parent).with_embeds(path, decode(data))
    except AffrayError as error:
        error.place_at(str(path))
        raise
