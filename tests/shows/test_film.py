"""`trainer play --video`."""

from pathlib import Path

import av
import numpy as np
import pytest
from PIL import Image

from onboard.players.teams import open_team
from tests.shows.scenes import Scene
from tests.shows.test_play import BROKEN, PUSHER, STATUE
from trainer.pictures.field import TEAM_COLOURS
from trainer.viewing.commentary import moments, team_names
from trainer.world.teams import match_for

BRIEF = "--set", "match.half_s=1"


def middle_of(colour, frame):
    """How far across the field the robots of this colour are."""
    field = frame[60:-60].astype(int)
    return np.argwhere(abs(field - colour).max(axis=2) < 25)[:, 1].mean() / frame.shape[1]


def test_the_teams_change_ends_at_half_time(trainer):
    (score,) = trainer("play", STATUE, STATUE, *BRIEF, "--video", "match.mp4", "--json").objects
    with av.open("match.mp4") as video:
        frames = [frame.to_ndarray(format="bgr24") for frame in video.decode(video=0)]
    assert len(frames) == score["ticks"] == 60
    home, away = TEAM_COLOURS
    assert middle_of(home, frames[29]) < 0.5 < middle_of(away, frames[29])
    assert middle_of(home, frames[30]) > 0.5 > middle_of(away, frames[30])
    words_before, words_after = ((frame[-40:, 90:] > 150).sum() for frame in (frames[28], frames[30]))
    assert words_before == 0 < words_after


def test_a_gif_is_a_clip_that_plays_in_real_time(trainer):
    trainer("play", PUSHER, STATUE, "--set", "match.half_s=20", "--video", "clip.GIF", "--start", 20, "--length", 2)
    with Image.open("clip.GIF") as gif:
        assert middle_of(TEAM_COLOURS[0], np.array(gif.convert("RGB"))[..., ::-1]) > 0.5
        assert sum(gif.seek(n) or gif.info["duration"] for n in range(gif.n_frames)) == 2000


def test_the_commentary_agrees_with_the_statistics(trainer):
    (score,) = trainer("play", PUSHER, STATUE, "--matches", 1, "--set", "match.half_s=90", "--json").objects
    teams = [open_team(PUSHER), open_team(STATUE)]
    batch = match_for(teams, Scene(changes={"match.half_s": 90}, exact=False).scenario)
    calls = [call for moment in moments(batch, ["us", "them"]) for call in moment.calls]

    def count(*starts):
        return sum(call.startswith(starts) for call in calls)

    assert count("Goal for us", "Own goal by them") == score["goals_for"] > 0
    assert count("Goal for them", "Own goal by us") == score["goals_against"]
    assert count("Sent off: robot 0 of them", "Sent off: robot 1 of them") == score["away"]["sent_off"]
    assert count("Lack of progress") == score["lack_of_progress"] > 0
    assert (count("Half-time"), calls[-1]) == (1, "Full time")
    assert team_names(teams) == ["strategies.py", "strategies.py:Statue"]
    assert team_names(teams[:1] * 2) == ["home strategies.py", "away strategies.py"]


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (["--video", "match.mov"], 1, ".mp4, .avi or .gif"),
        (["--video", "match.gif", "--length", 61], 1, "at most 60 s"),
        (["--video", "match.mp4", "--start", 1200], 1, "over after 1200 s"),
        (["--replay", "match.txt"], 1, "End it in .html"),
        (["--start", 5], 2, "need --video"),
        (["--video", "match.mp4", "--replay", "match.html"], 1, "ZeroDivisionError"),
    ],
)
def test_a_mistake_leaves_no_file(trainer, words, status, message):
    assert message in trainer("play", PUSHER, BROKEN, *words, status=status).stderr
    assert not list(Path().iterdir())
