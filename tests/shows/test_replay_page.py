"""The replay page, in Chromium."""

import re
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect

from onboard.logs.reader import LogReader
from onboard.logs.replay import replay
from onboard.logs.writer import MatchLog
from onboard.players.teams import Team, open_team
from onboard.viewer.logs import with_page
from tests.calibration.browser import PHONE, launching
from tests.match.drawn import draw
from tests.match.rig import Rig, make_profile
from tests.needs import need_tool
from tests.shows.policies import match_policy
from tests.shows.test_play import PUSHER
from trainer.matches import play_series
from trainer.scenarios import load_scenario
from trainer.viewing.showing import show_match

MARKUP = "<img src=x onerror=alert(1)><!--<script>{x}\udcff"
HALF_S = 40
LOG = Path(__file__).parents[1] / "fixtures" / "log-1.mcap"


@pytest.fixture(scope="module")
def chromium():
    need_tool("chromium")
    with launching() as browser:
        yield browser


@pytest.fixture(scope="module")
def match(tmp_path_factory):
    path = tmp_path_factory.mktemp("page") / "match.html"
    scenario = load_scenario("junior-match", {"match.half_s": HALF_S, "camera.occlusion": False})
    teams = Team(MARKUP, match_policy()), open_team(PUSHER)
    show_match(teams, scenario, 0, None, path)
    return path, play_series(teams, scenario, 1).outcomes[0]


@contextmanager
def viewing(chromium, path, **options):
    """Fails on any script error, any dialog, and any request for another file."""
    with closing(chromium.new_page(**options)) as page:
        faults = []
        page.on("pageerror", faults.append)
        page.on("dialog", faults.append)
        page.on("request", lambda request: request.url.startswith((path.as_uri(), "blob:")) or faults.append(request))
        page.goto(path.as_uri())
        expect(page.locator("main")).to_be_visible()
        yield page
        assert not faults


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def belief(page, name):
    return page.locator("#beliefs tr", has=page.get_by_text(name, exact=True)).first.locator("td").all_text_contents()


def numbers(text):
    return [float(number) for number in re.findall(r"-?[\d.]+", text.replace("\N{MINUS SIGN}", "-"))]


def colour_at(page, x, y):
    script = """(canvas, [x, y]) => [...canvas.getContext("2d").getImageData(
        canvas.width * (0.5 + x / 2.43), canvas.height * (0.5 - y / 1.82), 1, 1).data]"""
    return page.locator("#field").evaluate(script, [x, y])[:3]


def test_a_whole_match_would_give_a_small_page(match):
    path, outcome = match
    assert path.stat().st_size * 36_000 / outcome["ticks"] < 5_000_000


def test_scrub_step_play_and_jump_to_each_goal(chromium, match):
    path, outcome = match
    with viewing(chromium, path) as page:
        clock, score = page.locator("#clock"), page.locator("#score")
        press(page, "Step forward")
        page.keyboard.press("ArrowRight")
        expect(clock).to_have_text("0:00.2")
        press(page, "Step back")
        expect(clock).to_have_text("0:00.1")
        press(page, "Play")
        expect(clock).not_to_have_text("0:00.1")
        press(page, "Pause")
        page.locator("#scrub").fill(page.locator("#scrub").get_attribute("max"))
        expect(score).to_have_text("{} : {}".format(*outcome["goals"]))
        page.get_by_label("Goals only").check()
        goals = page.locator("#events li:visible")
        assert goals.count() == outcome["goals"].sum() > 1
        for number in range(goals.count()):
            goals.nth(number).click()
            assert sum(numbers(score.text_content())) <= number
            page.locator("#scrub").fill(str(int(page.locator("#scrub").input_value()) + 20))
            assert goals.nth(number).text_content().endswith(score.text_content())
        page.locator("#scrub").fill(page.locator("#scrub").get_attribute("max"))
        for _ in range(goals.count() - 1):
            press(page, "Previous event")
        second = clock.text_content()
        goals.nth(1).click()
        expect(clock).to_have_text(second)


@pytest.mark.parametrize("half", [0, 1])
def test_every_robots_belief_lies_beside_the_truth_in_both_halves(chromium, match, half):
    with viewing(chromium, match[0]) as page:
        if half:
            page.get_by_text("Half-time").click()
        page.locator("#scrub").fill(str(int(page.locator("#scrub").input_value()) + 20 * half + 2))
        for number in range(4):
            page.locator("#robots button").nth(number).click()
            believed, true, error = map(numbers, belief(page, "Itself"))
            assert true[0] < 0
            assert believed == pytest.approx(true, abs=0.2)
            assert error[0] == pytest.approx(100 * abs(complex(*believed) - complex(*true)), abs=2)
            assert numbers(belief(page, "Heading")[2])[0] < 20
            end = 1 if number // 2 == half else -1
            spots = [colour_at(page, end * true[0] + dx, end * true[1] + dy) for dx, dy in ((0, 0.05), (0, -0.05))]
            assert [[0xEB, 0x6E, 0xDC], [0x78, 0xDC, 0xEB]][number // 2] in spots
            assert page.locator("#why").is_visible() == (number < 2)


def test_it_shows_which_table_tipped_the_choice(chromium, match):
    with viewing(chromium, match[0]) as page:
        page.locator("#robots button").nth(1).click()
        seen = set()
        for step in range(5, 400, 20):
            page.locator("#scrub").fill(str(step))
            if page.locator("#action").text_content().startswith("keep goal"):
                seen.add(page.locator(".vote").first.text_content())
        assert seen == {"+2.0Table 2: distance to the ball over 0.7 m"}


def test_on_a_phone_it_fits_and_names_stay_text(chromium, match):
    with viewing(chromium, match[0], **PHONE) as page:
        assert page.locator("#home").text_content() == MARKUP.replace("\udcff", "?")
        assert page.locator("img").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
        for button in page.locator("#controls button, #robots button").all():
            box = button.bounding_box()
            assert min(box["width"], box["height"]) >= 40
            assert box["y"] + box["height"] < PHONE["viewport"]["height"]
        page.locator("#robots button").nth(3).tap()
        x, y = numbers(belief(page, "Itself")[1])
        page.locator("#robots button").nth(0).tap()
        field = page.locator("#field").bounding_box()
        page.locator("#field").tap(
            position={"x": field["width"] * (0.5 - x / 2.43), "y": field["height"] * (0.5 + y / 1.82)}
        )
        expect(page.locator("#robots button").nth(3)).to_have_attribute("aria-pressed", "true")


def test_a_log_gives_the_same_page_without_the_truth(chromium, tmp_path):
    reader, path = LogReader(LOG), tmp_path / "log.html"
    pilot = reader.pilot(reader.team())
    ticks = list(with_page(replay(reader.entries(), pilot), pilot, LOG.name, path))
    first = next(tick for tick in ticks if not tick.entry.tick.stop)
    with viewing(chromium, path) as page:
        expect(page.locator("h1")).to_have_text(LOG.name)
        assert not page.get_by_role("columnheader", name="True").is_visible()
        page.locator("#events li", has_text="Stopped").last.click()
        assert page.locator("#action").text_content().startswith("Stopped")
        page.locator("#events li", has_text="Playing").first.click()
        expect(page.locator("#action")).to_have_text(pilot.action_words(first.entry.tick.action))
        forward = numbers(page.locator("#drive").text_content())[0]
        assert forward == pytest.approx(first.entry.tick.command.forward / 1000, abs=0.03)


def test_a_match_policys_log_shows_its_reasons_and_a_lost_robot(chromium, tmp_path):
    policy, path = match_policy(), tmp_path / "log.html"
    with closing(MatchLog(tmp_path, policy, make_profile(), "passer")) as log, Rig(log=log, policy=policy) as rig:
        rig.image = draw(ball=(0, 0.3))
        rig.run(30)
    reader = LogReader(log.path)
    pilot = reader.pilot()
    list(with_page(replay(reader.entries(), pilot), pilot, "log", path))
    with viewing(chromium, path) as page:
        page.locator("#events li", has_text="Playing").last.click()
        for _ in range(8):
            page.keyboard.press("ArrowRight")
        assert belief(page, "Itself")[0] == "lost"
        assert belief(page, "Ball")[0].endswith("m away")
        assert page.locator("#action").text_content().startswith("fetch the ball")
        assert page.locator("#choices h3 b").first.text_content() == "fetch the ball"
        assert colour_at(page, 0, 0.05) == [0xEB, 0x6E, 0xDC]
