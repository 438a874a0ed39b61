"""System identification: a scenario's numbers, fitted to what a robot saw and commanded."""

from typing import NamedTuple

from trainer.identification.camera import camera_findings
from trainer.identification.contacts import bounce_findings, kick_findings
from trainer.identification.driving import Driving, driving_findings, fit_driving
from trainer.identification.findings import Finding
from trainer.identification.grip import grip_finding
from trainer.identification.rolling import Rolling, fit_rolling, rolling_findings
from trainer.identification.trace import Trace
from trainer.scenarios.schema import World


class Identified(NamedTuple):
    trace: Trace
    driving: Driving
    rolling: Rolling
    findings: dict[str, Finding]


def identify(trace: Trace, base: World) -> Identified:
    """`base` gives the sizes of field, robot and ball, and the first guess of every other number."""
    driving = fit_driving(trace, base)
    rolling = fit_rolling(trace, driving, base)
    findings = [
        *driving_findings(trace, driving, base),
        *kick_findings(trace, driving, rolling, base),
        *rolling_findings(rolling),
        *bounce_findings(trace, driving, rolling, base),
        grip_finding(trace, driving, base),
        *camera_findings(trace, driving),
    ]
    return Identified(trace, driving, rolling, {finding.name: finding for finding in findings})
