"""`onboard run` from start to end: open the parts, tick until told to stop, and stop the motors first."""

from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path
from typing import NamedTuple

from onboard.cameras.sources import live_device, open_camera
from onboard.images import Image
from onboard.logs.writer import MatchLog
from onboard.match.controls.ends import Ends, open_ends
from onboard.match.controls.referees import UNHEARD, SerialReferee, open_referee
from onboard.match.launch.boards import await_board, open_board
from onboard.match.launch.narrator import Narrator
from onboard.match.launch.options import Launch, require_all
from onboard.match.launch.readiness import Problem, readiness
from onboard.match.launch.signals import on_signals
from onboard.match.loop import Match
from onboard.match.timings import Timings
from onboard.players.teams import open_team
from onboard.profile import Profile
from onboard.radio.link import open_radio
from onboard.support.errors import InputError
from onboard.vision.eye import Eye
from onboard.vision.sightings import Scene


class Outcome(NamedTuple):
    timings: Timings
    played: int
    stops: dict[str, int]
    stood: Counter[str]
    log: MatchLog


def run_match(
    profile: Profile, profile_path: Path, launch: Launch, until: Callable[[Match], bool] = lambda match: False
) -> Outcome:
    """Play until a signal comes, the frames end, or `until` says so after a tick."""
    require_all(launch)
    options = launch.options
    assert options.policy and options.role is not None and options.port and options.referee
    team = open_team(options.policy)
    ready = readiness(profile, profile_path, launch, team.policy)
    if not (ready.may_drive or launch.emulated):
        raise _refusal(ready.blocking, profile_path)

    with ExitStack() as parts, ExitStack() as motors:  # The motors stop before anything slow is closed.
        narrator = parts.enter_context(closing(Narrator()))
        referee = parts.enter_context(closing(open_referee(options.referee)))
        ends = parts.enter_context(closing(ends_for(launch)))
        radio = parts.enter_context(closing(open_radio(profile.radio, profile_path.parent))) if profile.radio else None
        board = motors.enter_context(open_board(options.port, options.baud, options.referee, profile.radio))
        camera = parts.enter_context(closing(open_camera(str(options.camera), profile)))
        live = live_device(str(options.camera)) is not None
        if live and profile.here.light is None:
            narrator.say("Exposure is automatic, so colours will change. Lock it in `calibrate serve`.")
        if isinstance(referee, SerialReferee):
            narrator.say(UNHEARD)
        if not ready.may_drive:
            narrator.say("This robot may drive only the emulator.")
        for problem in ready.problems:
            narrator.say(f"{problem.found}. {problem.remedy}")
        log = MatchLog(Path(options.logs), team, profile, options.role, options.logs_mb, narrator.say)
        parts.enter_context(closing(log))
        see = _vision(profile, profile_path, narrator)
        on_a_stand = launch.wheels_up and live
        match = Match(
            team,
            profile,
            options.role,
            see=see,
            ends=ends,
            camera=camera,
            board=board,
            referee=referee,
            log=log,
            check_field=not on_a_stand,
            radio=radio,
        )
        await_board(board, options.port)
        parts.enter_context(on_signals(match.shut_down))
        for tick in match.ticks():
            narrator.follow(tick)
            if radio:
                narrator.follow_radio(radio, tick.time)
            if until(match):
                match.shut_down()
        ends.forget()
    return Outcome(match.timings, narrator.played, dict(narrator.stops), narrator.stood, log)


def _refusal(problems: list[Problem], path: Path) -> InputError:
    causes = ". ".join(problem.found for problem in problems)
    return InputError(path, f"may not drive a real port. {causes}", problems[0].remedy)


def ends_for(launch: Launch) -> Ends:
    if launch.asks_for_end:
        return Ends(None, launch.service_folder and launch.service_folder / "attack")
    assert launch.options.attack
    return open_ends(launch.options.swap_ends, launch.options.attack)


def _vision(profile: Profile, source: Path, narrator: Narrator) -> Callable[[Image], Scene]:
    if profile.mirror is None or profile.here.colours is None:
        narrator.say("The mirror and the colours are not calibrated, so the robot sees nothing.")
        return lambda image: Scene()
    return Eye(profile, source).see
