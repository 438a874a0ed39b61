"""Playing one match to make its video or its replay page."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from onboard.players.teams import Team
from onboard.viewer.recording import clock_words
from trainer.matches import share_played
from trainer.progress import progress
from trainer.scenarios import MatchScenario
from trainer.viewing.commentary import match_seconds, moments, team_names
from trainer.viewing.film import Clip, filming
from trainer.viewing.replay import recorded
from trainer.world.teams import match_for

_STEPS = 1000


def show_match(teams: Sequence[Team], scenario: MatchScenario, seed: int, clip: Clip | None, page: Path | None) -> None:
    """Film the first match that `play_series` plays with this seed, or write its replay page, or both."""
    batch, names = match_for(teams, scenario, seed), team_names(teams)
    match = moments(batch, names)
    with ExitStack() as stack:
        update = stack.enter_context(progress("Recording", _STEPS))
        film = stack.enter_context(filming(clip, scenario, names)) if clip else None
        for moment in recorded(match, batch, teams, page) if page else match:
            if film:
                film.add(moment)
            if film and film.share_made >= 1 and not page:
                break
            share = max(share_played(moment.after, scenario), film.share_made if film and not page else 0)
            update(min(int(share * _STEPS), _STEPS - 1), clock_words(match_seconds(moment.after, scenario)))
        update(_STEPS, "saving")
