"""A Word file as Markdown."""

import io
import zipfile
from collections.abc import Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import mammoth

from affray.rules import limits
from affray.rules.errors import AffrayError
from affray.saves.readers.documents.document import check_unpacked
from affray.saves.readers.documents.web_pages import markdown_of_html

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_BODY, _LISTS, _STYLES = "word/document.xml", "word/numbering.xml", "word/styles.xml"
_STYLE_MAP = "p[style-name='Title'] => h1:fresh"


def _value(element: Element | None, *tags: str) -> str:
    """The value of the descendant at the end of these tags, or nothing."""
    found = None if element is None else element.find("/".join(_W + tag for tag in tags))
    return "" if found is None else found.get(f"{_W}val", "")


def _by_id(root: Element, tag: str, attribute: str) -> dict[str, Element]:
    return {one.get(_W + attribute, ""): one for one in root.iter(_W + tag)}


def _automatic_numbers(body: Element, lists: Element, styles: Element) -> Iterator[tuple[Element, str]]:
    """Each paragraph that Word numbers in figures, with the label that it shows, such as `3.`"""
    numberings, patterns = _by_id(lists, "num", "numId"), _by_id(lists, "abstractNum", "abstractNumId")
    style_called = _by_id(styles, "style", "styleId")
    counts: dict[str, dict[int, int]] = {}  # by list, and then by level
    for paragraph in body.iter(f"{_W}p"):
        style = style_called.get(_value(paragraph, "pPr", "pStyle"))
        owner = paragraph if _value(paragraph, "pPr", "numPr", "numId") else style
        list_id, level = _value(owner, "pPr", "numPr", "numId"), _value(owner, "pPr", "numPr", "ilvl") or "0"
        pattern = patterns.get(_value(numberings.get(list_id), "abstractNumId"))
        if pattern is None:
            continue
        form = _by_id(pattern, "lvl", "ilvl").get(level)
        if _value(form, "numFmt") != "decimal":
            continue
        override = _by_id(numberings[list_id], "lvlOverride", "ilvl").get(level)
        start = int(_value(override, "startOverride") or _value(form, "start") or 1)
        reached = {above: count for above, count in counts.get(list_id, {}).items() if above <= int(level)}
        reached[int(level)] = reached.get(int(level), start - 1) + 1
        counts[list_id] = reached
        label = _value(form, "lvlText")
        for above in range(int(level) + 1):
            label = label.replace(f"%{above + 1}", str(reached.get(above, 1)))
        yield paragraph, label


def _with_numbers_written_out(parts: dict[str, bytes]) -> bytes:
    """The body, with its automatic numbers as text. The converter would begin again after each gap."""
    body, lists = ElementTree.fromstring(parts[_BODY]), ElementTree.fromstring(parts[_LISTS])
    styles = ElementTree.fromstring(parts.get(_STYLES, b"<styles/>"))
    for paragraph, label in list(_automatic_numbers(body, lists, styles)):
        settings = paragraph.find(f"{_W}pPr")
        assert settings is not None  # it gave the list or the style
        for numbering in settings.findall(f"{_W}numPr"):
            settings.remove(numbering)
        no_list = ElementTree.SubElement(settings, f"{_W}numPr")
        for tag in ("ilvl", "numId"):
            ElementTree.SubElement(no_list, _W + tag, {f"{_W}val": "0"})
        run = Element(f"{_W}r")
        ElementTree.SubElement(run, f"{_W}t").text = f"{label} "
        paragraph.insert(1, run)
    written: bytes = ElementTree.tostring(body, "utf-8")
    return written


def _text_parts(data: bytes) -> dict[str, bytes]:
    """The parts that are XML. Pictures are never unpacked."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if _BODY not in archive.namelist():
            raise AffrayError(
                "it is an OpenDocument, a workbook or a zip file, and not a Word file. "
                "Save the key as .docx or text."
            )
        parts = [one for one in archive.infolist() if one.filename.endswith((".xml", ".rels"))]
        if len(parts) > limits.WORKBOOK_PARTS:
            raise AffrayError(f"it is over the limit of {limits.WORKBOOK_PARTS:,} parts.")
        check_unpacked(sum(one.file_size for one in parts))
        contents = {}
        for part in parts:
            with archive.open(part) as file:
                contents[part.filename] = file.read(part.file_size)  # and no more, whatever it holds
        return contents


def _html_of(data: bytes) -> str:
    parts = _text_parts(data)
    if _LISTS in parts:
        parts[_BODY] = _with_numbers_written_out(parts)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    html: str = mammoth.convert_to_html(
        packed, style_map=_STYLE_MAP, include_embedded_style_map=False, convert_image=lambda _: []
    ).value
    return html


def markdown_of_word(data: bytes) -> str:
    """Convert a .docx file. Raises AffrayError if it is damaged or too big."""
    try:
        html = _html_of(data)
    except AffrayError:
        raise
    except Exception:  # the libraries raise errors of many kinds for a damaged file
        raise AffrayError("it is a damaged Word file. Open it in Word, and save it again.") from None
    return markdown_of_html(html.encode(), "utf-8")
