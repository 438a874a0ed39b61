import base64
import errno
import json
import os
import random
import threading
import time
from contextlib import closing
from pathlib import Path

import cv2
import numpy as np
import pytest
from mcap.reader import make_reader
from mcap.writer import Writer

from firmware_protocol.messages import Button, Command, Status
from onboard.brain.policy import save_policy
from onboard.images import decode_image
from onboard.logs import records, writer
from onboard.logs.folder import logs_in
from onboard.logs.mcap_file import McapFile
from onboard.logs.reader import LogReader
from onboard.logs.replay import replay
from onboard.logs.writer import MatchLog
from onboard.match.controls.referees import ButtonReferee
from onboard.match.ticks import Situation, Tick
from onboard.support.errors import InputError
from tests.match.drawn import draw, make_policy
from tests.match.rig import Rig, make_profile, onboard, wait_until
from tests.match.test_play import HELD_SCENES


def open_log(folder, **keywords):
    return closing(MatchLog(folder, make_policy(), make_profile(), "passer", **keywords))


def play_a_short_match(folder):
    """Two halves, with a stall, a stale frame, a line, a held ball and a change of ends."""
    with open_log(folder) as log, Rig(ButtonReferee(), log) as rig:
        ticks = rig.run(5) + rig.press(Button.PLAY)
        for places in HELD_SCENES:
            rig.image = draw(**places)
            ticks += rig.run(10)
        rig.age = 0.2
        ticks += rig.run(2)
        rig.age, rig.emulator.status = 0.03, rig.emulator.status._replace(ball_held=True, line=-700)
        ticks += rig.run(40) + rig.press(Button.PLAY) + rig.press(Button.SWITCH_GOAL) + rig.press(Button.PLAY)
    return log.path, ticks


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    return play_a_short_match(tmp_path_factory.mktemp("logs"))


def replayed(path):
    reader = LogReader(path)
    return list(replay(reader.entries(), reader.pilot()))


def test_the_log_holds_every_tick_exactly_and_replays_alike(played):
    path, ticks = played
    again = replayed(path)
    assert [each.entry.tick.situation() for each in again] == [tick.situation for tick in ticks]
    assert [each.command for each in again] == [tick.command for tick in ticks]


def test_mcaps_own_reader_finds_ticks_and_pictures_that_fit_their_schemas(played):
    def check(value, schema):
        kinds = {"object": dict, "string": str, "integer": int, "number": (int, float), "boolean": bool}
        assert isinstance(value, kinds[schema["type"]])
        for key in value if isinstance(value, dict) else ():
            check(value[key], schema["properties"][key])

    path, ticks = played
    found = {"omnipass.Tick": [], "foxglove.CompressedImage": []}
    with path.open("rb") as file:
        for schema, _, message in make_reader(file, validate_crcs=True).iter_messages():
            found[schema.name].append(json.loads(message.data))
            check(found[schema.name][-1], json.loads(schema.data))
            assert abs(message.log_time / 1e9 - time.time()) < 3600
    assert len(found["omnipass.Tick"]) == len(ticks)
    jpeg = base64.b64decode(found["foxglove.CompressedImage"][1]["data"])
    assert cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR).shape == (480, 640, 3)


def test_a_log_cut_or_damaged_anywhere_gives_only_true_ticks(played, tmp_path):
    path, ticks = played
    data, chance, counts = path.read_bytes(), random.Random(0), []
    profile = LogReader(path).header.profile
    header_end = data.index(profile) + len(profile) + 4  # An attachment ends with its CRC.
    for at in range(0, len(data), len(data) // 60):
        flipped = data[:at] + bytes([data[at] ^ 1 << chance.randrange(8)]) + data[at + 1 :]
        for damaged in (data[:at], data[:at] + bytes(5000), flipped):
            (tmp_path / "cut.mcap").write_bytes(damaged)
            try:
                again = replayed(tmp_path / "cut.mcap")
            except InputError:
                assert at < header_end, "only a damaged header is refused"
                continue
            assert not any(each.differs for each in again)
            assert all(each.entry.tick.situation() == ticks[each.entry.tick.number - 1].situation for each in again)
            counts.append(len(again))
    assert len(set(counts)) > 4


@pytest.mark.parametrize("name", ["robot.toml", "final.mcap"])
def test_mending_writes_over_nothing(played, tmp_path, name):
    (tmp_path / name).write_text("kept")
    result = onboard("replay", played[0], "--mend", tmp_path / name)
    assert (result.returncode, (tmp_path / name).read_text()) == (1, "kept")
    assert "no file has yet" in result.stderr


def test_a_flood_of_tiny_records_is_refused(played, tmp_path):
    (tmp_path / "flood.mcap").write_bytes(played[0].read_bytes()[:-8] + b"\x80\x01\0\0\0\0\0\0\0\0" * 200_000)
    with pytest.raises(InputError, match="records"):
        replayed(tmp_path / "flood.mcap")


def test_a_flood_of_tiny_messages_is_refused_and_so_is_a_log_with_no_tick(played, tmp_path, monkeypatch):
    with (tmp_path / "empty.mcap").open("wb") as stream:
        McapFile(stream, LogReader(played[0]).header).finish()
    assert "holds no tick" in onboard("replay", tmp_path / "empty.mcap").stderr
    monkeypatch.setattr("onboard.logs.reader.MAX_MESSAGES", 100)
    with pytest.raises(InputError, match="over 100 messages"):
        replayed(played[0])


def test_a_tick_that_cannot_be_stored_does_not_end_the_log(tmp_path, monkeypatch):
    monkeypatch.setattr(writer, "RETRY_SECONDS", 0.0)
    with open_log(tmp_path) as log:
        log.write(Tick(1, 0.0, Situation(None, "blue", status=Status(battery=float("nan"))), None, Command()))
        log.write(Tick(2, 0.1, Situation("error", "blue"), None, Command(), detail=os.fsdecode(b"caf\xe9.py")))
    assert [entry.tick.detail for entry in LogReader(log.path).entries()] == ["caf?.py"]


def test_a_pulled_battery_costs_at_most_a_second_and_the_log_can_be_mended(tmp_path):
    with open_log(tmp_path / "logs") as log, Rig(log=log) as rig:
        rig.run(100)
        wait_until(lambda: log.lost_ticks <= 30)
        (tmp_path / "cut.mcap").write_bytes(logs_in(tmp_path / "logs")[0].read_bytes())
    result = onboard("replay", tmp_path / "cut.mcap", "--json", "--mend", tmp_path / "whole.mcap")
    report = json.loads(result.stdout)
    assert (report["finished"], report["differences"], result.returncode) == (False, 0, 0)
    with (tmp_path / "whole.mcap").open("rb") as file:
        assert make_reader(file).get_summary().statistics.channel_message_counts[1] == report["ticks"] >= 70


def test_a_stuck_card_holds_up_no_tick_and_replay_resumes_at_a_stop(tmp_path, monkeypatch):
    card = threading.Event()
    monkeypatch.setattr(os, "fsync", lambda file: card.wait())
    monkeypatch.setattr(writer, "MOST_WAITING_TICKS", 40)
    with open_log(tmp_path) as log, Rig(log=log) as rig:
        assert rig.run(100)[-1].situation.stop is None
        card.set()
        wait_until(lambda: log.lost_ticks < 90)
        rig.run(5)
        rig.emulator.reset()
        rig.run(10)
    again = replayed(log.path)
    assert log.lost_ticks == 115 - len(again) > 50
    assert [each.command is None for each in again[-15:]] == [True] * 5 + [False] * 10
    assert not any(each.differs for each in again)


def test_a_full_disk_stops_only_the_log_and_only_while_it_is_full(tmp_path, monkeypatch):
    def full(file):
        raise OSError(errno.ENOSPC, "No space left on device")

    said = []
    monkeypatch.setattr(writer, "RETRY_SECONDS", 0.0)
    with open_log(tmp_path, say=said.append) as log, Rig(log=log) as rig:
        with monkeypatch.context() as disk:
            disk.setattr(os, "fsync", full)
            assert rig.run(20)[-1].situation.stop is None
            wait_until(lambda: said)
        rig.run(20)
    assert len(said) == 1
    assert "No space left" in said[0]
    assert logs_in(tmp_path) == [log.path]
    assert replayed(log.path)[-1].entry.tick.number == 40


def test_the_folder_stays_under_its_size_and_spares_other_files(tmp_path):
    (tmp_path / "final.mcap").write_bytes(bytes(500_000))
    with open_log(tmp_path, folder_mb=0.2) as log, Rig(log=log) as rig:
        for _ in range(30):
            rig.run(40)
            rig.emulator.reset()
            wait_until(lambda: log.lost_ticks <= 30)
    kept = logs_in(tmp_path)
    assert 50_000 < sum(path.stat().st_size for path in kept) < 200_000
    assert not kept[0].name.startswith("match-000001")
    assert (tmp_path / "final.mcap").exists()
    assert all(each.command is not None and not each.differs for path in kept for each in replayed(path))


def test_replay_shows_faults_and_differences_and_films_every_tick(played, tmp_path):
    path, ticks = played
    same = onboard("replay", path.parent, "--video", tmp_path / "match é.mp4")
    assert same.returncode == 0, same.stderr
    assert "stale_frame" in same.stdout
    assert f"All {len(ticks)} commands are identical" in same.stdout
    assert cv2.VideoCapture(str(tmp_path / "match é.mp4")).get(cv2.CAP_PROP_FRAME_COUNT) == len(ticks)
    save_policy(tmp_path / "other.policy", make_policy(seed=1))
    other = onboard("replay", path, "--policy", tmp_path / "other.policy")
    assert other.returncode == 1
    assert "tick 6: the robot sent ahead" in other.stdout
    assert onboard("replay", path, "--mend", path).returncode == 1


def test_foreign_and_newer_logs_are_refused(tmp_path, monkeypatch):
    with monkeypatch.context() as future:
        future.setattr(records, "FORMAT", 3)
        with open_log(tmp_path) as log, Rig(log=log) as rig:
            rig.run(1)
    with (tmp_path / "foreign.mcap").open("wb") as file:
        foreign = Writer(file)
        foreign.start()
        foreign.finish()
    (tmp_path / "empty.mcap").touch()
    causes = {log.path: "format 3", "foreign.mcap": "not an omnipass", "empty.mcap": "not an MCAP", "no": "be read"}
    for name, cause in causes.items():
        with pytest.raises(InputError, match=cause):
            LogReader(tmp_path / name)


def test_a_stored_log_of_format_1_opens_whole():
    reader = LogReader(Path(__file__).parents[1] / "fixtures" / "log-1.mcap")
    entries = list(reader.entries())
    assert (reader.finished, reader.damaged_chunks, reader.header.role) == (True, 0, "passer")
    assert [entry.tick.number for entry in entries] == list(range(1, 144))
    assert {entry.tick.stop for entry in entries} == {"", "referee_stop", "stale_frame"}
    assert sum(bool(entry.jpeg and decode_image(entry.jpeg, "log").any()) for entry in entries) == 5
    assert reader.profile().missing_steps() == []
    assert len(reader.policy.brain.actions) == 20
    tick = entries[33].tick
    assert (tick.state, tick.command.command()) == (781, Command(180, -100, 500, auto_kick=50))
    assert tick.situation().scene.ball.pixel == pytest.approx((495, 240), abs=2)
    assert entries[-1].tick.situation()[:2] == (None, "blue")
    assert entries[-1].tick.situation().status == Status(ball_held=True, line=-700, battery=12_000)


def test_a_stored_log_of_format_2_opens_whole():
    reader = LogReader(Path(__file__).parents[1] / "fixtures" / "log-2.mcap")
    situations = [entry.tick.situation() for entry in reader.entries()]
    assert (len(situations), reader.finished, reader.policy, reader.team().name) == (50, True, None, "striker-keeper")
    heard = [situation.radio for situation in situations if situation.radio.heard]
    assert (len(heard), heard[-1].x, heard[-1].ball_y, heard[-1].ball_age_ms) == (24, -413, 265, 0)
    assert situations[-1].status[-4:] == (700, (300, -100), -900, 4000)
