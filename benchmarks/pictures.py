"""Make the manual's pictures of policies again: python -m benchmarks.pictures MATCH_POLICY

It needs the program chromium, for the picture of the replay page. Look at every picture before you commit it.
"""

import contextlib
import shutil
import tempfile
from pathlib import Path

import click
from playwright.sync_api import sync_playwright

from onboard.players.teams import open_team
from tests.trained import trained
from trainer.commands import main as trainer_main
from trainer.scenarios import as_match, scenario_of
from trainer.viewing.commentary import match_seconds, moments
from trainer.world.outcomes import HOME, Call
from trainer.world.teams import match_for

IMAGES = Path(__file__).parents[1] / "docs" / "images"
POLICY, OPPONENT = "team.msgpack", "striker-keeper"
SECONDS_BEFORE_THE_GOAL = 9
FILE = click.Path(exists=True, dir_okay=False, resolve_path=True, path_type=Path)


def trainer(*words: object) -> None:
    trainer_main([str(word) for word in words], standalone_mode=False)


def clip_start(seed: int) -> int:
    """A time shortly before the policy's first goal that follows a long spell of play, and is not an own goal."""
    teams, kick_off = [open_team(POLICY), open_team(OPPONENT)], 0.0
    scenario = as_match(scenario_of(teams[HOME].policy))
    for before, after, _ in moments(match_for(teams, scenario, seed), [POLICY, OPPONENT]):
        start = int(match_seconds(before, scenario)) - SECONDS_BEFORE_THE_GOAL
        if after.goals[HOME] > before.goals[HOME] and Call.OWN_GOAL not in after.calls and start >= kick_off:
            return start
        if Call.KICK_OFF in after.calls:
            kick_off = match_seconds(after, scenario)
    raise click.ClickException("The policy scores no such goal in this match. Try another --seed.")


def photograph(page_path: Path, picture: Path) -> None:
    """The replay page, shortly before the policy's first goal."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1300, "height": 765}, color_scheme="dark")
        page.goto(page_path.resolve().as_uri())
        page.locator("#events button", has_text=f"Goal for {POLICY}").first.click()
        page.mouse.move(0, 0)
        page.evaluate("scrollTo(0, 0)")
        page.screenshot(path=picture)


@click.command(help=__doc__)
@click.argument("match_policy", type=FILE)
@click.option("--junior", type=FILE, default=trained("junior"), help="For stress.png.  [default: the tests' policy]")
@click.option("--midsize", type=FILE, default=trained("midsize"), help="For table.png.  [default: the tests' policy]")
@click.option("--seed", default=0, show_default=True, help="Chooses the match for match.gif and replay.png.")
@click.option("--episodes", default=10_000, show_default=True, help="For each point of stress.png.")
@click.option("--out", type=click.Path(file_okay=False, resolve_path=True, path_type=Path), default=IMAGES)
def main(match_policy: Path, junior: Path, midsize: Path, seed: int, episodes: int, out: Path) -> None:
    if not shutil.which("chromium"):
        raise click.ClickException("This needs the program chromium. Install it, and try again.")
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        shutil.copy(match_policy, POLICY)  # The pictures show the file's name.
        clip = "--video", "match.gif", "--start", clip_start(seed)
        trainer("play", POLICY, OPPONENT, "--seed", seed, *clip, "--replay", "match.html")
        photograph(Path("match.html"), Path("replay.png"))
        trainer("show", POLICY, "--out", "match-policy.png")
        trainer("show", midsize, "--out", "table.png", "--rules", 0)
        trainer("eval", junior, "--plot", "stress.png", "--episodes", episodes)
        out.mkdir(parents=True, exist_ok=True)
        for picture in (*Path().glob("*.png"), "match.gif"):
            shutil.copy(picture, out)
    click.echo(f"Wrote five pictures in {out}.")


if __name__ == "__main__":
    main()
