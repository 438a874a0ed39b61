"""A copy on disk of the work that is not saved yet, so that it survives a crash or a flat battery.

NAME.unsaved.toml is a whole profile. The folder NAME.unsaved holds the profile that the work began from, and the marks
and photos that wait for a fit. A later copy takes the next free name, NAME.unsaved-2.toml, and so on.
"""

import glob
import hashlib
import itertools
import shutil
from pathlib import Path

import msgspec

from calibration.auto import Photo
from calibration.lines.model import Pose, View
from calibration.page.draft import Draft, Mark
from onboard.images import Image, read_image, write_image
from onboard.profile import Profile, load_profile
from onboard.profile_merge import with_changes
from onboard.profile_text import edited
from onboard.support.errors import InputError
from onboard.support.files import read_bytes, write_bytes
from onboard.support.settings import MAX_SETTINGS_BYTES

BEFORE, MEASUREMENTS = "before.toml", "measurements.json"


class Measurements(msgspec.Struct):
    marks: tuple[Mark, ...]
    views: list[tuple[str, str, tuple[float, float, float]]]
    """Each photo's name, file and pose."""
    shots: list[tuple[str, str]]
    awaits_fit: bool


class Autosave:
    def __init__(self, file: Path) -> None:
        self.file, self._folder = file, file.with_suffix("")
        self._before: Profile | None = None

    @classmethod
    def new(cls, path: Path) -> "Autosave":
        endings = itertools.chain([""], (f"-{number}" for number in itertools.count(2)))
        files = (path.with_name(f"{path.stem}.unsaved{ending}.toml") for ending in endings)
        return cls(next(file for file in files if not file.exists() and not file.with_suffix("").exists()))

    @classmethod
    def found_beside(cls, path: Path) -> list["Autosave"]:
        """Newest first."""
        names = (f"{glob.escape(path.stem)}.unsaved{ending}.toml" for ending in ("", "-[0-9]", "-[0-9]*[0-9]"))
        files = [file for name in names for file in path.parent.glob(name) if file.is_file()]
        return [cls(file) for file in sorted(files, key=lambda file: -file.stat().st_mtime)]

    def write(self, saved: Profile, draft: Draft) -> None:
        if saved != self._before or not self._folder.exists():
            _write_profile(self._folder / BEFORE, saved)
            self._before = saved
        views = [(view.name, self._kept_photo(view.image), view.pose) for view in draft.views]
        shots = [(shot.name, self._kept_photo(shot.image)) for shot in draft.shots]
        kept = Measurements(draft.marks, list(views), shots, draft.awaits_fit)
        write_bytes(self._folder / MEASUREMENTS, msgspec.json.encode(kept))
        _write_profile(self.file, draft.profile)

    def applied_to(self, draft: Draft) -> Draft:
        """Return `draft` with the autosaved changes. Other changes that were made since then stay."""
        before = load_profile(self._folder / BEFORE) if self._folder.exists() else draft.profile
        draft = draft._replace(profile=with_changes(draft.profile, before, load_profile(self.file)))
        if not (file := self._folder / MEASUREMENTS).exists():
            return draft
        try:
            kept = msgspec.json.decode(read_bytes(file, MAX_SETTINGS_BYTES), type=Measurements)
        except msgspec.DecodeError:
            raise InputError(file, "is damaged", "Delete it, and try again.") from None
        views = tuple(View(name, read_image(self._folder / photo), Pose(*pose)) for name, photo, pose in kept.views)
        shots = tuple(Photo(name, read_image(self._folder / photo)) for name, photo in kept.shots)
        draft = draft._replace(views=views or draft.views, marks=kept.marks or draft.marks, shots=shots or draft.shots)
        return draft._replace(awaits_fit=kept.awaits_fit or draft.awaits_fit)

    def delete(self) -> None:
        try:
            self.file.unlink(missing_ok=True)
        except OSError as error:
            raise InputError(self.file, f"cannot be deleted ({error.strerror})", "Check its folder.") from None
        shutil.rmtree(self._folder, ignore_errors=True)

    def _kept_photo(self, image: Image) -> str:
        """Named by its pixels, so that it is written only once."""
        file = self._folder / f"{hashlib.sha1(image[::4].tobytes()).hexdigest()[:12]}.png"
        if not file.exists():
            write_image(file, image)
        return file.name


def _write_profile(path: Path, profile: Profile) -> None:
    write_bytes(path, edited("", Profile(), profile).encode())
