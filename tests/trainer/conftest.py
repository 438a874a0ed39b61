import json

import pytest
from click.testing import CliRunner

from trainer.commands import main


@pytest.fixture
def trainer(tmp_path, monkeypatch):
    """Run a subcommand in an empty folder. `status` is the exit status that it must have."""
    monkeypatch.chdir(tmp_path)

    def run(*words, status=0):
        result = CliRunner().invoke(main, [str(word) for word in words], catch_exceptions=False)
        assert result.exit_code == status, result.output
        result.objects = [json.loads(line) for line in result.stdout.splitlines()] if "--json" in words else None
        return result

    return run
