import pytest

from affray.rules.errors import AffrayError
from affray.saves.disk.read import decode

TEXTS = {
    "plain": "Name,HD\nOrc,1\n",
    "one accent": "Name,HD\nSsú,1\n",
    "rich in signs": "Labyrinth Lord™ © 2007: 2–8 orcs ×2, HD ½†\n",
    "a late accent": "x = 1\n" * 60_000 + "# Arjái\n",
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", TEXTS)
def test_text_reads_as_it_was_saved(name, encoding):
    decoded = decode(TEXTS[name].replace("\n", "\r\n").encode(encoding))
    assert decoded.text == TEXTS[name]
    if name != "plain":
        assert bool(decoded.doubts(["Ssú"])) == (encoding == "cp1252")


@pytest.mark.parametrize(
    ("data", "told"),
    [("Orc".encode("utf-16-le"), "as UTF-8"), (bytes(range(256)), "not plain text"), (b"%PDF-1.4", "a PDF")],
)
def test_what_is_no_text_is_refused(data, told):
    with pytest.raises(AffrayError, match=told):
        decode(data)
