"""A drill's network, through the robot's own commands."""

from onboard.logs.folder import newest_log
from onboard.logs.reader import LogReader
from tests.match.drawn import draw, write_robot
from tests.match.rig import flags, onboard
from tests.trained import trained


def test_a_network_is_checked_played_logged_and_replayed(tmp_path):
    picture = draw(ball=(20, 0.4), yellow=(0, 1.1), blue=(180, 1.1), marker=(90, 0.6))
    given = flags(write_robot(tmp_path, [picture] * 12) | {"policy": trained("junior-network")})
    assert "a drill's network" in onboard("doctor", *given).stdout
    played = onboard("run", *given)
    assert played.returncode == 0, played.stderr
    log = newest_log(tmp_path / "logs")
    assert any(entry.tick.command.forward for entry in LogReader(log).entries())
    replayed = onboard("replay", log, "--replay", tmp_path / "match.html")
    assert (replayed.returncode, "identical" in replayed.stdout + replayed.stderr) == (0, True)
    assert (tmp_path / "match.html").stat().st_size
