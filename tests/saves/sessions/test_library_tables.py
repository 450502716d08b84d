"""The tables of a folder of notes are at hand without being copied."""

import pytest

from affray.saves.content.library import name_note_folder
from affray.saves.readers import note_folder
from tests.fights import write


@pytest.fixture
def vault(camp, tmp_path):
    folder = tmp_path / "vault"
    write(
        folder / "Town/Gossip.md",
        "| d2 | Talk |\n|-|-|\n| 1 | `dice: [[Names#^folk]]` is ill |\n| 2 | Rain |\n",
    )
    write(folder / "Names.md", "- Odo\n- Mab\n^folk\n")
    write(folder / "Dwarves.md", "## Drinks\n- Ale\n- Mead\n")
    write(folder / "Elves.md", "## Drinks\n- Dew\n- Wine\n")
    write(folder / ".trash/Gone.md", "- One\n- Two\n")
    name_note_folder(folder)
    camp.begin("odnd")
    return folder


def test_a_table_is_found_by_part_of_its_name_and_its_links_are_followed(camp, vault):
    assert "Mab is ill" in camp.do("table goss roll=1 next=2").out


def test_tables_of_one_name_are_told_apart_by_their_notes(camp, vault):
    assert "Drinks, in Dwarves, Drinks, in Elves" in camp.do("table drinks", expect=1).err
    assert "Wine" in camp.do('table "drinks, in elves" roll=2').out


def test_a_hidden_note_is_passed_over(camp, vault):
    assert "There is no table" in camp.do("table gone", expect=1).err


def test_a_note_is_read_again_only_when_it_has_changed(vault, monkeypatch):
    before = note_folder.NoteFolder(vault).table_names([])
    write(vault / "Elves.md", "## Songs\n- A lay\n- A round\n")
    read, really_read = [], note_folder.text_of_note
    monkeypatch.setattr(note_folder, "text_of_note", lambda path: read.append(path.name) or really_read(path))
    assert note_folder.NoteFolder(vault).table_names([]) == before | {"Elves": ["Songs"]}
    assert read == ["Elves.md"]


def test_a_campaign_passes_its_audit_when_the_folder_has_gone(cli, camp, vault):
    camp.do("table goss roll=1 next=2")
    vault.rename(vault.with_name("moved"))
    assert cli("check", camp.file).status == 0
    assert "no such folder" in camp.do("table goss", expect=1).err


def test_one_bad_note_leaves_the_rest_at_hand(camp, vault):
    (vault / "Broken.md").write_bytes(b"\x00\xff\xfe\x00" * 9)
    assert "Rain" in camp.do("table goss roll=2").out
