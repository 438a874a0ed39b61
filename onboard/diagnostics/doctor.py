"""Every check in turn. One that fails does not hide the others."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from onboard.diagnostics.findings import Finding
from onboard.diagnostics.install import check_install


def run_checks(profile_path: Path | None, given: dict[str, Any]) -> Iterator[Finding]:
    install = list(check_install())
    yield from install
    if all(finding.result != "fail" for finding in install):
        from onboard.diagnostics.checks import check_robot  # It needs the libraries that were just checked.

        yield from check_robot(profile_path, given)
