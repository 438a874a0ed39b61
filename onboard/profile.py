"""One robot's profile: what it holds, what it still lacks, and its file."""

import math
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import msgspec
from msgspec.structs import replace

from onboard.cameras.settings import CameraSettings, Light
from onboard.field import Field, FieldName
from onboard.match.settings import Limits, RobotSettings, RunOptions
from onboard.profile_merge import with_changes
from onboard.radio.settings import RadioSettings
from onboard.support.errors import InputError
from onboard.support.files import check_writable, read_text, write_bytes
from onboard.support.settings import MAX_SETTINGS_BYTES, Settings, convert, parse_toml, read_toml
from onboard.support.shell import quoted
from onboard.vision.geometry_settings import Forward, Heights, Range
from onboard.vision.settings import Colours, Mirror

FORMAT = 1
MAX_VENUE_NAME = 60
MIRROR_SLACK = 0.04
"""The share of its radius by which the mirror's centre may move before forward and range are measured again."""

Crop = tuple[int, int, int, int]


class Step(NamedTuple):
    """A calibration step that a profile lacks."""

    name: str
    command: str
    reason: str = "not calibrated"

    def command_for(self, profile_path: Path) -> str:
        return _naming(self.command, profile_path)


class Venue(Settings, frozen=True):
    light: Light | None = None
    colours: Colours | None = None


class Profile(Settings, frozen=True):
    format: Annotated[int, msgspec.Meta(ge=1)] = FORMAT
    venue: str = "default"
    field: FieldName | Field | None = None
    """The field that the robot plays on, if the profile says."""
    camera: CameraSettings = CameraSettings()
    mirror: Mirror | None = None
    forward: Forward | None = None
    range: Range | None = None
    heights: Heights = Heights()
    limits: Limits = Limits()
    robot: RobotSettings = RobotSettings()
    run: RunOptions = RunOptions()
    radio: RadioSettings | None = None
    venues: dict[str, Venue] = msgspec.field(default_factory=dict)

    @property
    def venue_name(self) -> str:
        """The current venue as `venues` spells it, in whatever letter case `venue` was typed."""
        alike = [name for name in self.venues if name.casefold() == self.venue.casefold()]
        return alike[0] if len(alike) == 1 else self.venue

    @property
    def here(self) -> Venue:
        return self.venues.get(self.venue_name, Venue())

    @property
    def current_forward(self) -> Forward | None:
        """Where ahead lies, unless the mirror has moved since it was shown."""
        return None if self.forward is None or self._mirror_left(self.forward.mirror_centre) else self.forward

    @property
    def current_range(self) -> Range | None:
        """The range curve, unless the mirror has moved since it was measured."""
        return None if self.range is None or self._mirror_left(self.range.mirror_centre) else self.range

    def with_here(self, **changes: Any) -> "Profile":
        """A copy in which the current venue has another `light` or other `colours`."""
        return replace(self, venues={**self.venues, self.venue_name: replace(self.here, **changes)})

    def at_venue(self, name: str) -> "Profile":
        """A copy that plays at another venue. A new one starts with this one's light and colours."""
        readable = 0 < len(name.strip()) <= MAX_VENUE_NAME and name.replace("\xa0", " ").isprintable()
        if not readable and name not in self.venues:
            cause = f"needs 1 to {MAX_VENUE_NAME} letters"
            raise InputError("The venue's name", cause, "Type a name, such as Sports hall.")
        name = replace(self, venue=name.strip()).venue_name
        return replace(self, venue=name, venues={**self.venues, name: self.venues.get(name, self.here)})

    def missing_steps(self) -> list[Step]:
        """What must be calibrated before the robot may drive, in the order to do it."""
        moved = "the mirror has moved since you did it"
        steps = []
        if self.mirror is None:
            steps.append(Step("mirror", "calibrate mirror IMAGE --profile FILE"))
        colours = self.here.colours
        if not (colours and (colours.ball or self.robot.infrared_ball)):
            command = "calibrate colours IMAGE --profile FILE --ball X,Y --yellow X,Y --blue X,Y --marker X,Y"
            untaught = "no colour is" if self.robot.infrared_ball else "the ball is not"
            steps.append(Step("colours", command, f"{untaught} taught for the venue {self.venue!r}"))
        step = Step("forward", "calibrate forward IMAGE --left IMAGE --profile FILE")
        if self.current_forward is None:
            steps.append(step._replace(reason=moved) if self.forward else step)
        elif self.current_forward.left_checked is False:
            steps.append(step._replace(reason="the ball has not been shown on the robot's left"))
        if self.current_range is None:
            step = Step("range", "calibrate range TABLE --profile FILE, or calibrate lines")
            steps.append(step._replace(reason=moved) if self.range else step)
        return steps

    def require(self, *names: str, path: Path | None = None) -> None:
        """Refuse to go on without these calibration steps. Given the profile's `path`, say what to type."""
        for step in self.missing_steps():
            if step.name in names:
                remedy = f"First run: {step.command_for(path)}" if path else "Do that step first."
                raise InputError(path or "The profile", f"lacks the {step.name} step ({step.reason})", remedy)

    def require_ahead(self, path: Path | None = None) -> None:
        """Refuse to go on without the mirror and where ahead lies. Left need not be checked yet."""
        self.require("mirror", *([] if self.current_forward else ["forward"]), path=path)

    def next_command(self, path: Path, when_complete: str) -> str:
        """What to type next, with `path` in place of FILE."""
        steps = self.missing_steps()
        return _naming(steps[0].command if steps else when_complete, path)

    def check_picture(self, resolution: tuple[int, int], source: object, sensor_crop: Crop | None = None) -> None:
        """Refuse a picture (width, height) that the calibration does not belong to. A photo has no known crop."""
        remedy = "Use the camera settings that it was calibrated with, or calibrate a new profile."
        own = self.camera
        if own.resolution and tuple(resolution) != own.resolution:
            sizes = "is {}×{}, but the profile was calibrated at {}×{}".format(*resolution, *own.resolution)
            raise InputError(source, sizes, remedy)
        if own.sensor_crop and sensor_crop and tuple(sensor_crop) != own.sensor_crop:
            crops = f"has the sensor crop {tuple(sensor_crop)}, but the profile was calibrated with {own.sensor_crop}"
            raise InputError(source, crops, remedy)

    def for_picture(self, resolution: tuple[int, int], source: object, sensor_crop: Crop | None = None) -> "Profile":
        """A copy that records the picture it is being calibrated on. One that already has another is refused."""
        self.check_picture(resolution, source, sensor_crop)
        camera = replace(self.camera, resolution=resolution, sensor_crop=sensor_crop or self.camera.sensor_crop)
        return replace(self, camera=camera)

    def _mirror_left(self, centre: tuple[float, float] | None) -> bool:
        if self.mirror is None or centre is None:
            return False
        return math.dist(centre, self.mirror.centre) > MIRROR_SLACK * self.mirror.outer_radius


def load_profile(path: Path) -> Profile:
    return _checked(read_toml(path), path)


def load_or_new_profile(path: Path) -> Profile:
    return load_profile(path) if path.exists() else Profile()


def previous_path(path: Path) -> Path:
    return path.with_name(f"{path.stem}.previous{path.suffix}")


def save_profile(path: Path, profile: Profile, since: Profile | None = None) -> Profile:
    """Change only the lines that differ, so that comments stay, and return what the file then holds.

    `since` is the profile as it was read. Only what differs from it is written, so edits made in the file meanwhile
    stay. The old file is kept as NAME.previous.toml.
    """
    from onboard.profile_text import edited  # tomlkit is slow to import, and a match never saves

    old = read_text(path, MAX_SETTINGS_BYTES) if path.exists() else ""
    on_disk = _checked(parse_toml(old, path), path)
    if old and since is not None:
        profile = with_changes(on_disk, since, profile)
    new = edited(old, on_disk, profile)
    if len(new.encode()) > MAX_SETTINGS_BYTES:
        raise InputError(path, f"would be over the limit of {MAX_SETTINGS_BYTES / 1e6:g} MB", "Remove some venues.")
    _checked(parse_toml(new, path), path)
    if new != old:
        check_writable(path)
        if old:
            write_bytes(previous_path(path), old.encode())
        write_bytes(path, new.encode())
    return profile


def _naming(command: str, path: Path) -> str:
    return command.replace("FILE", quoted(path))


def _checked(table: dict[str, Any], source: object) -> Profile:
    # Look at the version first: a newer file's unknown settings are not the user's mistake.
    for key, version in table.items():
        if key.lower() == "format" and isinstance(version, int) and version > FORMAT:
            raise InputError(source, f"has format {version}, and this release reads up to {FORMAT}", "Update omnipass.")
    return convert(table, Profile, source)
