"""HTML as Markdown. Nothing that a page links to is fetched."""

import re
import warnings

from bs4 import BeautifulSoup, ParserRejectedMarkup
from markdownify import MarkdownConverter

from affray.rules import limits
from affray.rules.errors import AffrayError

_NOT_THE_TEXT = ("title", "script", "style", "nav", "template", "noscript", "svg", "img")
_PICTURE_DATA = re.compile(rb"data:[\w/+.-]{1,40};base64,[\w+/=]+")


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
        text = converter.convert_soup(page)
    except RecursionError:
        raise AffrayError("its tags are nested too deep, or are never closed. Save it as text.") from None
    except (ParserRejectedMarkup, ValueError):
        raise AffrayError("it is a damaged web page. Save it again, or as text.") from None
    return text.replace("\xa0", " ").strip() + "\n"
