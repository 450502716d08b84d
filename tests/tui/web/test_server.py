import asyncio
import json
import socket
import subprocess
import tracemalloc
from contextlib import ExitStack, suppress
from random import Random
from types import SimpleNamespace
from urllib.parse import urlsplit

import msgspec
import pytest
import segno
from msgspec.structs import replace

from affray.rules.errors import AffrayError
from affray.rules.history.display import WAITING, display_of
from affray.rules.log.player_view import RollCall
from affray.rules.registry import GAMES
from affray.saves import open_session
from affray.saves.sessions.following import UNREADABLE, Follower
from affray.tui.screen.drawing.themes import NO_COLOUR, style_of
from affray.tui.screen.play.flows.players_page import qr_rows
from affray.tui.web import address, idle, server
from affray.tui.web.server import Page, display_json
from tests.fights import creature, seeded_demo, warrior, write, write_encounter
from tests.pace import first_quick
from tests.random_play import random_line
from tests.terminal import PYTHON_AFFRAY
from tests.tui.screen.playing import playing
from tests.tui.web.viewing import eventually, get, next_message


@pytest.fixture
def page():
    made = Page(WAITING, "127.0.0.1", 0)
    yield made
    made.stop()


@pytest.fixture
def path():
    return write_encounter("ept", warrior(), creature(hp=777))


def test_only_readers_with_the_code_get_in(page):
    def status(*path, **more):
        with get(page.address, *path, **more) as answer:
            return answer.status

    assert [status(one) for one in ("", "state.json", "page.js", "page.css")] == [200] * 4
    assert status("events", method="HEAD") == status(urlsplit(page.address).path.upper()) == 200
    assert [status(Host=one) for one in ("localhost:1", "[::1]:1", "a.example", "1.2.3.4.example")] == [
        200,
        200,
        400,
        400,
    ]
    assert [status("state.json", method=one) for one in ("POST", "PUT", "OPTIONS")] == [405] * 3
    assert [status(f"/guess{n}/state.json") for n in range(12)] == [404] * 10 + [429] * 2
    assert status("state.json") == 200


def test_the_same_wrong_code_over_and_over_locks_nobody_out(page):
    for _ in range(15):
        with get(page.address, "/oldone/events") as answer:
            assert answer.status == 404
    with get(page.address) as answer:
        assert answer.status == 200


def test_connections_that_ask_for_nothing_are_dropped(page, monkeypatch):
    with ExitStack() as stack:

        def connect():
            return stack.enter_context(socket.create_connection(("127.0.0.1", page.port), timeout=30))

        def was_dropped(connection):
            with suppress(ConnectionError):
                return connection.recv(1) == b""
            return True

        monkeypatch.setattr(idle, "IDLE_SECONDS", 600)
        silent = [connect() for _ in range(260)]
        assert get(page.address, "state.json").status == 200 and was_dropped(silent[0])
        monkeypatch.setattr(idle, "IDLE_SECONDS", 0.3)
        viewer = stack.enter_context(get(page.address, "events"))
        next_message(viewer)
        (unfinished := connect()).sendall(b"GET / HTTP/1.1\r\n")
        assert was_dropped(connect()) and was_dropped(unfinished)
        page.show(replace(WAITING, title="Still here"))
        assert next_message(viewer)["title"] == "Still here"


def test_it_serves_from_the_selector_loop_whatever_the_default_is(monkeypatch):
    monkeypatch.setattr(asyncio, "new_event_loop", lambda: pytest.fail("Windows would give another loop"))
    page = Page(WAITING, "127.0.0.1", 0)
    status = get(page.address).status
    page.stop()
    assert status == 200


@pytest.mark.parametrize("theme", ["affray-dark", "affray-light", NO_COLOUR])
def test_the_top_half_of_each_cell_of_the_code_is_its_background(theme):
    text, modules = "http://127.0.0.1:8642/abcdef/", []
    for row in qr_rows(text):
        styles = [style_of(cell.style, theme) for cell in row]
        assert {(one.color.name, one.bgcolor.name) for one in styles} == {("#000000", "#ffffff")}
        assert {cell.text for cell in row} <= {" ", "▄"}
        tops = [bool(one.reverse) for one in styles]
        modules += [tops, [top != (cell.text == "▄") for top, cell in zip(tops, row, strict=True)]]
    assert modules[:-1] == [
        list(map(bool, row)) for row in segno.make_qr(text, error="l").matrix_iter(border=2)
    ]


@pytest.mark.parametrize(
    "host", ["localhost.example", "localhostx:1", "localhost:1.example", "a.localhost", "[::1].example", ""]
)
def test_a_host_that_only_looks_local_is_refused(page, host):
    with get(page.address, Host=host) as answer:  # only the header differs: it still goes to 127.0.0.1
        assert answer.status == 400


def test_secret_control_does_not_show_as_a_change_of_side(fight):
    def sides(secret):
        lure = {"name": "Lure", "effect": {"name": "controlled", "secret": secret}}
        table = fight("ept", warrior(), creature(powers=["Lure"]), warrior("Bor"), powers=[lure])
        table.do("cast thug lure ana")
        assert table["Ana"].side == "foes"
        sent = json.loads(display_json(display_of("T", table.session.history)))
        return {one["name"]: one["side"] for one in sent["combatants"]}

    assert sides(secret=True) == {"Ana": "party", "Thug": "foes", "Bor": "party"}
    assert sides(secret=False) == {"Ana": "foes", "Thug": "foes", "Bor": "party"}


def test_the_notice_of_an_unreadable_file_quotes_nothing_from_it(path):
    follower = Follower(path)
    before = follower.display
    write("fight.session.toml", "Zzsecret = [")
    assert follower.poll()
    assert (follower.notice, follower.display) == (UNREADABLE, before)


def test_a_step_that_the_players_cannot_see_sends_nothing(page, fight, monkeypatch):
    table, woken = fight("ept", warrior(), creature(), creature("Lurker", hidden=True)), []
    monkeypatch.setattr(page, "_wake", lambda wake=page._wake: woken.append(1) or wake())
    for line in (
        "damage ana 1",
        "damage lurker 1",
        "note a plot",
        "effect thug cursed secret",
        "damage ana 1",
    ):
        table.do(line)
        page.show(display_of("T", table.session.history))
    get(page.address, "state.json").close()  # by now the server has run whatever was asked of it
    assert len(woken) == 2


def test_viewers_are_limited_and_stopping_ends_their_streams(page, monkeypatch):
    monkeypatch.setattr(server, "MOST_VIEWERS", 2)
    with get(page.address, "events") as first, get(page.address, "events") as second:
        assert next_message(first) == next_message(second)
        with get(page.address, "events") as third:
            assert third.status == 429
        second.close()
        eventually(lambda: page.viewers == 1)
        page.stop()
        assert b"data" not in first.read()


def test_a_stalled_viewer_holds_up_nobody_and_piles_nothing_up(page):
    with get(page.address, "events"), get(page.address, "events") as reader:
        next_message(reader)
        tracemalloc.start()
        for number in range(200):  # 40 MB, of which the stalled one reads none
            page.show(replace(WAITING, title=f"{number:0200000}"))
            assert int(next_message(reader)["title"][-3:]) == number
        held = tracemalloc.get_traced_memory()[0]
        tracemalloc.stop()
    assert held < 4 * 2**20


def test_a_port_in_use_and_no_network_are_named(page, monkeypatch):
    with pytest.raises(AffrayError, match="is in use"):
        Page(WAITING, "127.0.0.1", urlsplit(page.address).port)
    monkeypatch.setattr(address.ifaddr, "get_adapters", list)
    with pytest.raises(AffrayError, match="on no network"):
        Page(WAITING)


def test_the_wifi_address_comes_before_a_vpn(monkeypatch):
    cards = {"lo": "127.0.0.1", "tun0": "192.168.9.2", "docker0": "172.17.0.1", "wlan0": "10.0.0.5"}
    cards["bridge100"] = "192.168.64.1"
    adapters = [SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=ip)]) for name, ip in cards.items()]
    monkeypatch.setattr(address.ifaddr, "get_adapters", lambda: adapters)
    assert address.network_addresses() == ["10.0.0.5", "192.168.64.1", "192.168.9.2", "172.17.0.1"]


@pytest.mark.parametrize("ruleset", first_quick(GAMES))
def test_the_bytes_hold_no_secret(ruleset):
    random, sent = Random(2), set()
    with open_session(seeded_demo(ruleset)) as session:
        rank = "" if ruleset == "wizards-realm" else "hd=1"
        session.run(f"add Zzlurker hidden=true hp=77700 {rank}")
        session.run(f"add Ogre kind=Zzdemon notes=Zznote hp=77700 {rank}")
        for line in ("start", "note Zzplot", "effect ogre Zzcurse secret"):
            session.run(line)
        for _ in range(150):
            line = random_line(random, session.state)
            if not (line.startswith("set") and ("Zz" in line or "side=" in line)):
                with suppress(AffrayError):
                    session.run(random.choice([line] * 9 + [f"drop {random.randint(6, 99)}"]))
            sent.add(data := display_json(display_of("T", session.history)))
            assert b"Zz" not in data and b"776" not in data and b"777" not in data, line
            assert all(
                one["own"] or one["hp"] is one["max_hp"] is None for one in json.loads(data)["combatants"]
            )
    assert len(sent) > 30


def test_watch_serves_a_file_and_follows_it(cli, path):
    command = [*PYTHON_AFFRAY, "watch", path, "--web", "--host=127.0.0.1", "--port=0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process, ExitStack() as stack:
        stack.callback(process.kill)
        stream = stack.enter_context(get(process.stdout.readline().strip(), "events"))
        assert [one["name"] for one in next_message(stream)["combatants"]] == ["Ana"]
        cli("do", path, "start", "damage ana 3")
        assert next_message(stream)["log"][-1] == "Ana loses 3 and has 17 left."


async def test_one_key_shares_and_the_page_follows_the_gm_from_fight_to_party(path, home):
    write(home / "settings.toml", 'page_host = "127.0.0.1"\npage_port = 0')
    async with playing(path) as screen:
        follower = Follower(None)
        await screen.press(",V")
        page = screen.app.sharing.page
        assert page.address in screen.text and "Nobody has it open" in screen.text
        assert all(
            "".join(cell.text for cell in row) in screen.text for row in qr_rows(page.address)
        )  # none is cut off

        async def seen(keys):
            await screen.press(keys)
            follower.poll()
            async with asyncio.timeout(30):
                while (data := get(page.address, "state.json").read()) != display_json(follower.display):
                    await asyncio.sleep(0.02)
            return [(one["name"], one["hp"]) for one in json.loads(data)["combatants"]]

        assert await seen("⎋") == [("Ana", 20)]
        assert await seen(" d3⏎") == [("Ana", 17), ("Thug", None)]
        assert await seen("ud4⏎d777 t⏎J⏎") == [("Ana", 16), ("Thug", None)]
        await screen.press("⏎⏎")
        assert [name for name, _ in await seen("⎋")] == ["Ana"]
        await screen.press(",V")
        with pytest.raises(ConnectionError):
            get(page.address)


async def sent(screen, key, expected):
    async with asyncio.timeout(30):
        while json.loads(get(screen.app.sharing.page.address, "state.json").read())[key] != expected:
            await asyncio.sleep(0.02)


async def test_a_phone_and_a_watcher_are_told_which_die_the_gm_waits_for(home):
    write(home / "settings.toml", 'page_host = "127.0.0.1"\npage_port = 0')
    path = write_encounter("odnd", warrior(real_dice=True), creature(ac=3))
    async with playing(path) as screen:
        follower = Follower(path)
        for keys, call in [
            (",V⎋ a⏎", RollCall("Ana", "d20", "to hit")),
            ("19⏎", RollCall("Ana", "d6", "for damage")),
            ("⎋", None),
            (":save ana poison⏎", RollCall("Ana", "d20", "to save")),
            ("4⏎", None),
        ]:
            await screen.press(keys)
            await sent(screen, "roll", msgspec.to_builtins(call))
            assert follower.poll() and follower.display.roll == call


async def test_the_page_stays_on_the_campaign_while_its_fight_is_prepared(cli, home):
    write(home / "settings.toml", 'page_host = "127.0.0.1"\npage_port = 0')
    cli("campaign", "new", "c.toml", "--from", write_encounter("odnd", warrior()))
    write_encounter("odnd", creature(), file="lair.toml")
    async with playing("c.toml") as screen:
        await screen.press(",V⎋ ")
        await sent(screen, "time", "Day 1, 06:10")
        with get(screen.app.sharing.page.address, "events") as stream:
            next_message(stream)
            await screen.press(":fight lair.toml⏎")
            await screen.press(":add Imp hd=1⏎")
            await asyncio.sleep(0.1)  # time enough to send something
            await screen.press(" ")
            await sent(screen, "round", 1)
            assert next_message(stream)["round"] == 1


async def test_sharing_resumes_only_if_the_gm_has_asked_for_that(path, home):
    write(home / "settings.toml", 'page_host = "127.0.0.1"\npage_port = 0')
    async with playing(path) as screen:
        await screen.press(",V⎋")
    async with playing(path) as screen:
        assert not screen.app.sharing.page
        await screen.press(",Vr")
        address = screen.app.sharing.page.address
        assert "resumes when you next open Affray" in screen.text
    with socket.create_server(("127.0.0.1", urlsplit(address).port)):
        async with playing(path) as screen:
            assert "Sharing could not resume. Port" in screen.text
    async with playing(path) as screen:
        assert address in screen.text and get(address).status == 200
        await screen.press(",V")
    async with playing(path) as screen:
        assert not screen.app.sharing.page


async def test_the_fight_goes_on_when_the_port_is_taken(path, home):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        write(home / "settings.toml", f'page_host = "127.0.0.1"\npage_port = {taken.getsockname()[1]}')
        async with playing(path) as screen:
            await screen.press(",V")
            assert "is in use" in screen.text
            await screen.press("⏎⎋ ")
            assert screen.app.sharing.page and screen.state.round == 1
