"""A file beside the profile that says that the button had changed ends, for when the program starts again."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from onboard.match.settings import GoalColour
from onboard.support.errors import InputError
from onboard.support.files import write_bytes


def note_path(profile_path: Path, attack: GoalColour) -> Path:
    return profile_path.with_name(f"{profile_path.name}.changed-ends-from-{attack}")


class EndsNote:
    """A Pi has no clock battery, so the note cannot tell a change of batteries from the next match.

    Only a crash under the service is surely in the same half. That leaves a mark in the service's `runtime` folder,
    which systemd empties at a stop or a reboot.
    """

    def __init__(self, path: Path, runtime: Path | None = None, say: Callable[[str], None] = lambda line: None) -> None:
        self._path, self._say = path, say
        self._mark = runtime / path.name if runtime else None
        self._writer = ThreadPoolExecutor(max_workers=1, thread_name_prefix="ends-note")
        self.found = path.exists()
        self.same_half = bool(self._mark and self._mark.exists())

    def keep(self, changed: bool) -> None:
        """Return at once: a slow card must not delay a tick."""
        self._writer.submit(self._write, changed)

    def close(self) -> None:
        self._writer.shutdown()
        self._set_mark(False)

    def _write(self, changed: bool) -> None:
        self._set_mark(changed)
        try:
            if changed:
                write_bytes(self._path, b"")
            else:
                self._path.unlink(missing_ok=True)
        except (InputError, OSError):
            self._say(f"{self._path} cannot be written. After a restart, choose the end again with the goal button.")

    def _set_mark(self, present: bool) -> None:
        with suppress(OSError):
            if self._mark and present:
                self._mark.touch()
            elif self._mark:
                self._mark.unlink()
