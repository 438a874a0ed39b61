"""Every link in the manual, and every page that the source names, leads somewhere."""

import re
from pathlib import Path

from calibration.commands import main as calibrate
from onboard.commands import main as onboard
from onboard.profile import load_profile
from trainer.commands import main as trainer

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
SOURCE_FOLDERS = "benchmarks", "calibration", "examples", "firmware_protocol", "onboard", "trainer"
SOURCE_SUFFIXES = ".py", ".toml", ".js", ".html", ".c", ".h", ".ino", ".service", ".properties"


def prose(page):
    return re.sub(r"^ *```.*?^ *```", "", page.read_text(encoding="utf-8"), flags=re.M | re.S)


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), flags=re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    return [link for link in re.findall(r"\]\(([^)\s]+)\)", prose(page)) if "://" not in link]


def exists(link, folder, page=None):
    path, _, anchor = link.partition("#")
    target = folder / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


def test_every_link_anchor_and_picture_exists():
    found = [(page, link) for page in PAGES for link in links(page)]
    assert found
    assert [f"{page.name}: {link}" for page, link in found if not exists(link, page.parent, page)] == []


def test_every_page_that_the_source_names_exists():
    sources = [path for name in SOURCE_FOLDERS for path in (ROOT / name).rglob("*") if path.suffix in SOURCE_SUFFIXES]
    found = [
        (source, link)
        for source in [*sources, ROOT / "Makefile", ROOT / "tasks.py"]
        for link in re.findall(r"\bdocs/[\w/-]+\.md(?:#[\w-]+)?", source.read_text(encoding="utf-8"))
    ]
    assert found
    assert [f"{source.name}: {link}" for source, link in found if not exists(link, ROOT)] == []


def test_the_index_names_every_page():
    index = ROOT / "docs" / "README.md"
    named = {(index.parent / link.partition("#")[0]).resolve() for link in links(index)}
    assert [page.name for page in (ROOT / "docs").glob("*/*.md") if page.resolve() not in named] == []


def test_every_command_in_the_first_week_exists_with_its_options():
    groups = {"trainer": trainer, "onboard": onboard, "calibrate": calibrate}
    page = (ROOT / "docs/guide/first-week.md").read_text(encoding="utf-8")
    lines = re.findall(r"^(trainer|onboard|calibrate) (\w+) (.*)", page, flags=re.M)
    assert {"measure", "identify", "fit", "run"} <= {name for _, name, _ in lines}
    for group, name, words in lines:
        groups[group].get_command(None, name).make_context(name, words.split())


def test_the_first_weeks_profile_opens(tmp_path):
    page = (ROOT / "docs/guide/first-week.md").read_text(encoding="utf-8")
    first, added = re.findall(r"```toml\n(.*?)```", page, flags=re.S)
    (tmp_path / "robot.toml").write_text(first.replace("[run]\n", f"[run]\n{added}"), encoding="utf-8")
    assert load_profile(tmp_path / "robot.toml").run.policy == "team.msgpack"
