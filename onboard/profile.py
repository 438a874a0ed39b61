"""One robot's profile."""

from pathlib import Path

import msgspec

from onboard.cameras.settings import CameraSettings, Light
from onboard.match.settings import Limits, RunOptions
from onboard.support.settings import Settings, convert, read_toml
from onboard.vision.geometry_settings import Forward, Heights, Range
from onboard.vision.settings import Colours, Mirror


class Venue(Settings, frozen=True):
    light: Light | None = None
    colours: Colours | None = None


class Profile(Settings, frozen=True):
    format: int = 1
    venue: str = "default"
    camera: CameraSettings = CameraSettings()
    mirror: Mirror | None = None
    forward: Forward | None = None
    range: Range | None = None
    heights: Heights = Heights()
    limits: Limits = Limits()
    run: RunOptions = RunOptions()
    venues: dict[str, Venue] = msgspec.field(default_factory=dict)

    @property
    def here(self) -> Venue:
        return self.venues.get(self.venue, Venue())


def load_profile(path: Path) -> Profile:
    return convert(read_toml(path), Profile, path)
