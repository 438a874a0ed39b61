"""System identification: a scenario's numbers, fitted to what a robot saw and commanded."""

from typing import NamedTuple

import numpy as np

from trainer.identification.camera import camera_findings
from trainer.identification.contacts import kick_findings, wall_bounce_finding
from trainer.identification.driving import Driving, driving_findings, fit_driving
from trainer.identification.findings import Finding
from trainer.identification.grip import grip_finding
from trainer.identification.pushes import slowing_and_bounce_findings
from trainer.identification.rolling import Rolling, fit_rolling
from trainer.identification.trace import Trace
from trainer.scenarios.schema import World


class Identified(NamedTuple):
    trace: Trace
    driving: Driving
    rolling: Rolling
    findings: dict[str, Finding]


def identify(trace: Trace, base: World) -> Identified:
    """`base` gives the sizes of field, robot and ball, and the first guess of every other number."""
    if base.ball.infrared:
        trace = trace._replace(ball=trace.ball._replace(range=np.full(len(trace.time), np.nan)))
    if not base.setup().sideways:
        trace = trace._replace(drive=trace.drive.real + 0j)
    driving = fit_driving(trace, base)
    rolling = fit_rolling(trace, driving, base)
    ball = [
        *(kick_findings(trace, driving, rolling, base) if base.kicker.speed else []),
        *slowing_and_bounce_findings(trace, driving, rolling, base),
        wall_bounce_finding(rolling, base),
    ]
    if not np.isfinite(trace.ball.range).any():
        note = "infrared sensors give too rough a range" if base.ball.infrared else "the camera never saw the ball"
        ball = [finding._replace(note=note) for finding in ball]
    findings = [
        *driving_findings(trace, driving, base),
        *ball,
        *([grip_finding(trace, driving, base)] if base.dribbler.catch_speed else []),
        *camera_findings(trace, driving),
    ]
    return Identified(trace, driving, rolling, {finding.name: finding for finding in findings})
