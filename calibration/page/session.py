"""The profile while it is being worked on: undo, redo and saving."""

import threading
from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from calibration.lines.field import Markings, chosen_field_if_marked
from calibration.page.autosave import Autosave
from calibration.page.controls import Controls
from calibration.page.draft import Draft
from calibration.page.feed import Feed
from onboard.profile import Profile, load_profile, previous_path, save_profile
from onboard.profile_merge import with_changes
from onboard.support.errors import InputError

UNDO_STEPS = 100


class EditSession:
    def __init__(self, path: Path, profile: Profile, feed: Feed, field: Markings | None) -> None:
        """The `field` is None if nobody has said where its lines are."""
        self.path, self.saved, self.feed, self.field = path, profile, feed, field
        self.draft = Draft(profile)
        self.past: deque[Draft] = deque(maxlen=UNDO_STEPS)
        self.future: list[Draft] = []
        self.controls = Controls(feed.camera, profile.camera)
        self.offers = Autosave.found_beside(path)
        """The work that earlier runs left unsaved."""
        self.autosave: Autosave | None = None
        self.autosave_problem: str | None = None
        self.revision = 0
        self.lock = threading.Lock()

    @property
    def profile(self) -> Profile:
        return self.draft.profile

    def newest_field(self) -> Markings | None:
        """A refusal asks for a [field] table in the file, so look there before each fit."""
        if self.path.exists() and (stated := load_profile(self.path).field) != self.saved.field:
            self.field = chosen_field_if_marked(None, stated)
            self._merge_file_edits(self.saved, replace(self.saved, field=stated))
        return self.field

    def require_field(self) -> Markings:
        if (field := self.newest_field()) is None:
            remedy = "Use a tape in the Range step, or start the page again with a file of lines as its --field."
            raise InputError("The profile's field", "does not say where its lines are", remedy)
        return field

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

    def save(self) -> str:
        """Write the keys that changed here, and merge in what was edited in the file meanwhile."""
        self.newest_field()
        before = load_profile(self.path) if self.path.exists() else None
        self._merge_file_edits(self.profile, save_profile(self.path, self.profile, since=self.saved))
        kept = f" The old file is kept as {previous_path(self.path).name}." if before not in (None, self.saved) else ""
        return f"Saved {self.path.name}.{kept}"

    def answer_offer(self, name: str, bring_back: bool) -> None:
        offer = next((offer for offer in self.offers if offer.file.name == name), None)
        if offer is None:
            raise InputError("That work", "was already brought back or deleted", "Reload the page.")
        if bring_back:
            self.change(**offer.applied_to(self.draft)._asdict())
        if not (bring_back and self.autosave_problem):
            offer.delete()
        self.offers.remove(offer)
        self.revision += 1

    def _merge_file_edits(self, old: Profile, saved: Profile) -> None:
        """Apply the file's edits, from `old` to `saved`, to every draft. Otherwise Undo and Save would revert them."""
        self.saved = saved
        self.past = deque(_rebased(self.past, old, saved), UNDO_STEPS)
        self.future = _rebased(self.future, old, saved)
        self._show(self.draft._replace(profile=with_changes(self.profile, old, saved)), allow_automatic=True)

    def _show(self, draft: Draft, allow_automatic: bool = False) -> Draft:
        """Make `draft` the current one, and return the one that was."""
        light = draft.profile.here.light
        if light != self.profile.here.light:
            try:
                self.controls.set_light(light)
            except InputError:
                if draft.profile.venue == self.profile.venue and not allow_automatic:
                    raise
                self.controls.set_light(None)  # A stored light may not suit this camera, and can be set again.
        self.controls.set_focus(draft.profile.camera)
        before, self.draft = self.draft, draft
        self._autosave()
        self.revision += 1
        return before

    def _autosave(self) -> None:
        self.autosave_problem = None
        try:
            if self.profile != self.saved or self.draft.has_measurements:
                self.autosave = self.autosave or Autosave.new(self.path)
                self.autosave.write(self.saved, self.draft)
            elif self.autosave:
                self.autosave.delete()
                self.autosave = None
        except InputError as error:
            self.autosave_problem = f"If the robot loses power, you lose your unsaved work. {error.problem}."


def _rebased(drafts: Iterable[Draft], old: Profile, new: Profile) -> list[Draft]:
    """The drafts with the changes from `old` to `new`, except any that conflict with them."""
    rebased = []
    for draft in drafts:
        with suppress(InputError):
            rebased.append(draft._replace(profile=with_changes(draft.profile, old, new)))
    return rebased
