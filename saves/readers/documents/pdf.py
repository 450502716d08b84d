"""A PDF's text, with a form feed between pages. It is kept until the PDF changes."""

import hashlib
import io
import logging
from contextlib import suppress
from pathlib import Path

import msgspec

from affray.rules import limits
from affray.rules.errors import AffrayError
from affray.rules.text import listed
from affray.saves.disk import atomic, folders
from affray.saves.disk.read import Decoded, read_bytes
from affray.saves.readers.documents.document import Document, Progress, check_length, check_unpacked

_LOCKED = "it is a PDF that is locked with a password. Save a copy that has none."
_DAMAGED = "it is a damaged PDF, or no PDF at all. Fetch it or save it again."
_SCANNED = "it is a PDF with no text in it, such as a scan. Run it through text recognition (OCR) first."


class _Kept(msgspec.Struct):
    """A conversion on disk."""

    checksum: str  # of the PDF
    pages: list[str]


def _pages_of(data: bytes, progress: Progress | None) -> list[str]:
    from pypdf import PdfReader, errors  # slow to import, and a PDF that has been read doesn't need it

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # it would write over the screen
    pages: list[str] = []
    unpacked = length = 0
    try:
        reader = PdfReader(io.BytesIO(data))
        count = len(reader.pages)
        if count > limits.PDF_PAGES:
            raise AffrayError(f"{count:,} pages is over the limit of {limits.PDF_PAGES:,}.")
        for page in reader.pages:
            if progress:
                progress(len(pages), count)
            contents = page.get_contents()
            unpacked += 0 if contents is None else len(contents.get_data())
            check_unpacked(unpacked)
            pages.append(page.extract_text().encode(errors="replace").decode())
            length += len(pages[-1])
            check_length(length)
    except AffrayError:
        raise
    except (errors.FileNotDecryptedError, errors.DependencyError):
        raise AffrayError(_LOCKED) from None
    except errors.LimitReachedError:
        raise AffrayError(
            f"unpacked, it would be over the limit of {limits.UNPACKED_BYTES // 2**20} MiB, or it is damaged."
        ) from None
    except Exception:  # the library raises errors of many kinds for a damaged file
        raise AffrayError(_DAMAGED) from None
    return pages


def _kept_or_converted(path: Path, data: bytes, progress: Progress | None) -> list[str]:
    name = hashlib.sha256(bytes(atomic.real_path(path))).hexdigest()[:32]
    place, checksum = folders.conversions_folder() / f"{name}.json", hashlib.sha256(data).hexdigest()
    with suppress(AffrayError, ValueError, msgspec.DecodeError):
        kept = msgspec.json.decode(read_bytes(place, limits.DOCUMENT_BYTES), type=_Kept)
        if kept.checksum == checksum:
            return kept.pages
    pages = _pages_of(data, progress)
    with suppress(AffrayError):  # then it is only converted again
        atomic.make_folder(place.parent)
        atomic.write_atomically(place, [msgspec.json.encode(_Kept(checksum, pages))], durable=False)
    return pages


def read_pdf(path: Path, data: bytes, progress: Progress | None) -> Document:
    """Read the PDF at that path, which holds `data`. Raises AffrayError if it has no text to give."""
    pages = _kept_or_converted(path, data, progress)
    blank = [str(number) for number, text in enumerate(pages, 1) if not any(map(str.isalpha, text))]
    if len(blank) == len(pages):
        raise AffrayError(_SCANNED)
    warnings = (
        [f"These pages have no text, so any scan on them is not read: {listed(blank)}."] if blank else []
    )
    text = "\f".join(pages).replace("\r\n", "\n").replace("\r", "\n").replace("\0", "")
    return Document(Decoded(text, "utf_8"), tuple(warnings))
