"""The profile while it is being worked on: undo, redo and saving."""

import math
import threading
from collections import deque
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import asdict, replace

from calibration.forward import Pixel
from calibration.lines.field import Field
from calibration.lines.model import View
from calibration.page.feed import Feed
from onboard.cameras.settings import Light
from onboard.profile import Profile, load_or_new_profile, previous_path, save_profile
from onboard.support.errors import InputError

UNDO_STEPS = 100


class Draft(NamedTuple):
    profile: Profile
    views: tuple[View, ...] = ()
    marks: tuple[tuple[Pixel, float], ...] = ()
    """Clicks along the tape, each with its distance in metres."""


class Workshop:
    def __init__(self, path: Path, profile: Profile, feed: Feed, field: Field) -> None:
        self.path, self.saved, self.feed, self.field = path, profile, feed, field
        self.draft = Draft(profile)
        self.past: deque[Draft] = deque(maxlen=UNDO_STEPS)
        self.future: list[Draft] = []
        self.light: Light | None = None
        """What the camera is locked to."""
        self.revision = 0
        self.lock = threading.Lock()

    @property
    def profile(self) -> Profile:
        return self.draft.profile

    def state(self) -> dict[str, Any]:
        """All that the page shows, but for the picture."""
        profile, field = self.profile, self.field
        return {
            "revision": self.revision,
            "file": self.path.name,
            "profile": profile,
            "venue": profile.venue_name,
            "here": profile.here,
            "missing": {step.name: step.reason for step in profile.missing_steps()},
            "unsaved": profile != self.saved,
            "can_undo": bool(self.past),
            "can_redo": bool(self.future),
            "photos": self.feed.photos,
            "adjustable": self.feed.adjustable,
            "locked": self.light is not None,
            "views": [[x, y, round(math.degrees(heading), 1)] for _, _, (x, y, heading) in self.draft.views],
            "marks": self.draft.marks,
            "field": [[round(place.real, 3), round(place.imag, 3)] for place in field.places.tolist()],
        }

    def change(self, **parts: Any) -> None:
        """Replace parts of the draft, as one step that can be undone."""
        before = self._show(self.draft._replace(**parts))
        self.past.append(before)
        self.future.clear()

    def undo(self) -> None:
        if self.past:
            self.future.append(self._show(self.past[-1]))
            self.past.pop()

    def redo(self) -> None:
        if self.future:
            self.past.append(self._show(self.future[-1]))
            self.future.pop()

    def set_light(self, light: Light | None) -> None:
        self.feed.set_light(light)
        self.light = light

    def save(self) -> str:
        """Write the parts that changed here, and keep what was edited in the file meanwhile."""
        existed, on_disk = self.path.exists(), load_or_new_profile(self.path)
        base = self.saved if existed else on_disk
        parts = _merged(asdict(base), asdict(self.profile), asdict(on_disk))
        profile = replace(Profile(**parts), venues=_merged(base.venues, self.profile.venues, on_disk.venues))
        save_profile(self.path, profile)
        self.saved, self.draft = profile, self.draft._replace(profile=profile)
        self.revision += 1
        kept = f" The one before is {previous_path(self.path).name}." if existed and profile != on_disk else ""
        return f"Saved {self.path.name}.{kept}"

    def _show(self, draft: Draft) -> Draft:
        """Make `draft` the current one, and return the one that was."""
        light = draft.profile.here.light
        if light != self.profile.here.light:
            try:
                self.set_light(light)
            except InputError:
                if draft.profile.venue == self.profile.venue:
                    raise
                self.set_light(None)  # Another venue's light may not suit this camera, and is mended from within it.
        before, self.draft = self.draft, draft
        self.revision += 1
        return before


def _merged(base: dict[str, Any], ours: dict[str, Any], theirs: dict[str, Any]) -> dict[str, Any]:
    chosen = {key: (theirs if ours.get(key) == base.get(key) else ours).get(key) for key in {**theirs, **ours}}
    return {key: value for key, value in chosen.items() if value is not None}
