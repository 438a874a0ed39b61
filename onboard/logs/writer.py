"""The always-on log. The tick only hands over a reference; a thread does all that could be slow or fail."""

import queue
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import cv2
import msgspec

from onboard.brain.policy import AnyPolicy, encode_policy
from onboard.brain.settings import ROLES, robot_number
from onboard.logs.folder import create_log, trim
from onboard.logs.mcap_file import Header, McapFile
from onboard.logs.records import TickRecord
from onboard.logs.version import this_version
from onboard.match.ticks import Tick
from onboard.players.teams import Team, as_team
from onboard.profile import Profile

TICKS_PER_SYNC = 30
SYNC_SECONDS = 1.0
FRAME_PERIOD_PLAYING = 1.0
FRAME_PERIOD_STOPPED = 30.0
JPEG_QUALITY = 80
MOST_WAITING_TICKS = 2000
MOST_WAITING_FRAMES = 4
RETRY_SECONDS = 5.0
CLOSE_SECONDS = 3.0
FULL_FILE_BYTES = 100_000_000
FULL_FILE_SYNCS = 3600
"""The writer keeps an index entry in memory for each sync."""


class MatchLog:
    def __init__(
        self,
        folder: Path,
        policy: Team | AnyPolicy,
        profile: Profile,
        role: str | int,
        folder_mb: float = 1000,
        say: Callable[[str], None] = lambda line: None,
    ) -> None:
        self.path: Path | None = None
        """The newest file."""
        self._folder, self._folder_bytes, self._say = folder, int(folder_mb * 1e6), say
        self._header = _header(as_team(policy), profile, role)
        self._full_bytes = min(self._folder_bytes // 8, FULL_FILE_BYTES)
        self._waiting: queue.SimpleQueue[Tick | None] = queue.SimpleQueue()
        self._frame_room = threading.Semaphore(MOST_WAITING_FRAMES)
        self._frame_at = float("-inf")
        self._epoch: float | None = None
        self._offered = self._saved = 0
        self._closed = False
        self._thread = threading.Thread(target=self._keep_writing, name="log", daemon=True)
        self._thread.start()

    @property
    def lost_ticks(self) -> int:
        """After `close`, how many ticks a slow or full card cost."""
        return self._offered - self._saved

    def write(self, tick: Tick) -> None:
        self._offered += 1
        if self._epoch is None:
            self._epoch = time.time() - tick.time
        if self._waiting.qsize() >= MOST_WAITING_TICKS:
            return
        period = FRAME_PERIOD_STOPPED if tick.situation.stop else FRAME_PERIOD_PLAYING
        if tick.frame and abs(tick.frame.timeline - self._frame_at) >= period and self._frame_room.acquire(False):
            self._frame_at = tick.frame.timeline
            self._waiting.put(tick)
        else:
            self._waiting.put(tick._replace(frame=None))

    def close(self) -> None:
        self._waiting.put(None)
        self._thread.join(CLOSE_SECONDS)

    def _keep_writing(self) -> None:
        complaint, tick = "", self._take()
        while tick:
            try:
                tick = self._write_file(tick)
            except Exception as error:  # Whatever went wrong, the rest of the match is worth keeping.
                cause = error.strerror if isinstance(error, OSError) else repr(error)
                if complaint != (complaint := f"The log cannot be written in {self._folder} ({cause})."):
                    self._say(f"{complaint} The robot plays on, and keeps trying to write it.")
                retry_at = time.monotonic() + RETRY_SECONDS
                while (tick := self._take()) and time.monotonic() < retry_at:
                    pass

    def _take(self) -> Tick | None:
        tick = None if self._closed else self._waiting.get()
        self._closed = tick is None
        if tick and tick.frame:
            self._frame_room.release()
        return tick

    def _write_file(self, first: Tick) -> Tick | None:
        """Fill one file, and return the tick that begins the next."""
        path, stream = create_log(self._folder)
        saved_before = self._saved
        try:
            with stream:
                trim(self._folder, self._folder_bytes - 3 * self._full_bytes, keep=path)
                return self._fill(McapFile(stream, self._header), first)
        finally:
            if self._saved > saved_before:
                self.path = path
            else:
                with suppress(OSError):
                    path.unlink()

    def _fill(self, file: McapFile, first: Tick) -> Tick | None:
        tick: Tick | None = first
        unsynced, synced_at = 0, float("-inf")
        while tick:
            # A replay starts from a stop, so a full file goes on without frames until there is one.
            fullness = max(file.size / self._full_bytes, file.syncs / FULL_FILE_SYNCS)
            if tick is not first and fullness >= (1 if tick.situation.starts_afresh else 2):
                break
            time_ns = round(((self._epoch or 0) + tick.time) * 1e9)
            file.add(time_ns, TickRecord.of(tick), _jpeg(tick) if file.size < self._full_bytes else None)
            unsynced += 1
            if unsynced >= TICKS_PER_SYNC or tick.time - synced_at >= SYNC_SECONDS:
                file.sync()
                self._saved, unsynced, synced_at = self._saved + unsynced, 0, tick.time
            tick = self._take()
        file.finish()
        self._saved += unsynced
        return tick


def _header(team: Team, profile: Profile, role: str | int) -> Header:
    policy, name = encode_policy(team.policy) if team.policy else b"", Path(team.name).name
    header = Header(ROLES[robot_number(role)], profile.limits, policy, msgspec.json.encode(profile), this_version())
    if team.policy:
        return header
    name = name.encode(errors="replace").decode()
    return header._replace(script=name) if team.built_in else header._replace(strategy=name)


def _jpeg(tick: Tick) -> bytes | None:
    if tick.frame is None:
        return None
    return cv2.imencode(".jpg", tick.frame.image, (cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY))[1].tobytes()
