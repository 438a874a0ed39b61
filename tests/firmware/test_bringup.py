"""`onboard bringup` on a board that reports a fault."""

from click.testing import CliRunner

from firmware_protocol.emulator import Emulator
from firmware_protocol.messages import Fault, Status
from onboard.commands.bringup import command


def test_a_faulty_kicker_is_named_and_not_tried():
    with Emulator(in_memory=True) as board:
        board.status = Status(faults=Fault.KICKER)
        result = CliRunner().invoke(command, ["--port", board.start().port], input="n\n" * 4)
    assert "kicker fault" in result.output and "will kick" not in result.output
    assert (result.exit_code, board.command_count) == (1, 0)
