"""HTML as Markdown. Nothing that a page links to is fetched."""

import re
import warnings

from bs4 import BeautifulSoup, ParserRejectedMarkup, Tag
from markdownify import MarkdownConverter

from affray.rules import limits
from affray.rules.errors import AffrayError

_NOT_THE_TEXT = ("title", "script", "style", "nav", "template", "noscript", "svg", "img")
_PICTURE_DATA = re.compile(rb"data:[\w/+.-]{1,40};base64,[\w+/=]+")
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")


def _is_for_layout(table: Tag) -> bool:
    """Whether a table only places the text on the page. As Markdown, each of its cells would be one line."""
    if table.find("table"):
        return True
    if len(table.find_all("tr")) == 1 and any(
        len(cell.find_all(("p", "br", "li"))) > 1 for cell in table.find_all("td")
    ):
        return True
    for heading in table.find_all(_HEADINGS):
        cell = heading.find_parent(("td", "th"))
        if cell and cell.get_text(strip=True) != heading.get_text(strip=True):
            return True
    return False


def _undo_layout(page: BeautifulSoup) -> None:
    """Turn the tables that are for layout into plain blocks, and keep any real tables inside them."""
    layouts = {id(table) for table in page.find_all("table") if _is_for_layout(table)}
    if layouts:
        parts = page.find_all(("table", "thead", "tbody", "tfoot", "tr", "td", "th"))
        owners = [part if part.name == "table" else part.find_parent("table") for part in parts]
        for part, owner in zip(parts, owners, strict=True):
            if id(owner) in layouts:
                part.name = "div"


def markdown_of_html(data: bytes, encoding: str | None = None) -> str:
    """Convert a page. With no `encoding`, it is the one that the page declares or seems to have."""
    data = _PICTURE_DATA.sub(b"", data)
    if len(data) > limits.HTML_BYTES:
        raise AffrayError(f"its text and markup are over the limit of {limits.HTML_BYTES // 2**20} MiB.")
    converter = MarkdownConverter(
        heading_style="atx",
        bullets="-",
        strip=["a"],
        escape_asterisks=False,  # the stars of HD 3** are part of the figure
        escape_underscores=False,
        table_infer_header=True,
        wrap=True,  # so that the line ends of the page's source become spaces
        wrap_width=None,
    )
    try:
        with warnings.catch_warnings(action="ignore"):  # which are advice to programmers
            page = BeautifulSoup(data, "html.parser", from_encoding=encoding)
        for tag in page.find_all(_NOT_THE_TEXT):
            tag.extract()
        _undo_layout(page)
        text = converter.convert_soup(page)
    except RecursionError:
        raise AffrayError("its tags are nested too deep, or are never closed. Save it as text.") from None
    except (ParserRejectedMarkup, ValueError):
        raise AffrayError("it is a damaged web page. Save it again, or as text.") from None
    return text.replace("\xa0", " ").strip() + "\n"
