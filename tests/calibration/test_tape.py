import io
import json
import math

import numpy as np
import openpyxl
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from calibration.commands import main
from calibration.tape.curve import fit_tape
from calibration.tape.table import Sample, parse_table
from onboard.profile import Profile, load_profile
from onboard.support.errors import InputError
from onboard.vision.geometry import Geometry
from onboard.vision.settings import Mirror
from tests.needs import need_real_data

METRES = [0.15, 0.2, 0.3, 0.4, 0.5, 0.65, 0.8, 1.0, 1.25, 1.5]
MIRROR = Mirror((320, 240), 30, 230)


def radius_at(metres):
    return 230 * math.tan(math.atan(metres / 0.16) / 2)


ROWS = [(round(radius_at(metres), 1), metres) for metres in METRES]


def table(header, row, end="\n"):
    return end.join([header, *(row(*values) for values in ROWS)]).encode()


def workbook():
    book, data = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Notes on another sheet"])
    sheet = book.create_sheet()
    for row in (["Tape"], [], [None, "Radius", "Distance (m)"], *([None, *row] for row in ROWS)):
        sheet.append(row)
    book.save(data)
    return data.getvalue()


CLEAN = table("radius_px,distance_m", "{},{}".format)
FORMS = {
    "clean": CLEAN,
    "windows": b"\xef\xbb\xbf" + table("RADIUS (PX),Distance [M]", "{},{}".format, "\r\n,\r\n"),
    "german": table("Ma\xdfband;\nRadius;Abstand in cm", lambda r, d: f"{r};{d * 100:.1f}".replace(".", ",")),
    "latin-1": "píxeles,distância (m)".encode("cp1252") + table("", "{},{}".format),
    "quoted commas": table("px,m", lambda r, d: f'"{r}","{d}"'.replace(".", ",")),
    "thousands": table("radius\tdistanceMm", lambda r, d: f"{r}\t{d * 1000:,.0f}"),
    "swapped, with extras": table("Tape,,\nDate,2027\nNo,Metres,Pixels,Note", lambda r, d: f"1,{d},{r},ok")
    + b"\nSum,6,1500",
    "units in a row": table("radius,distance\npx,cm", lambda r, d: f"{r},{d * 100:g}"),
    "units in cells": table("a,b", lambda r, d: f"{r} px,{d * 100:g}cm"),
    "spaces": table("radius (px)  distance (m)", "{} {}".format),
    "markdown": table("| radius | distance m |\n|---|---|", "| {} | {} |".format),
    "on its side": "\n".join(",".join(map(str, row)) for row in zip(("px", "m"), *ROWS, strict=True)).encode(),
    "xlsx": workbook(),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_usual_form_reads_alike(form):
    assert np.array([row[1:] for row in parse_table(FORMS[form], form).samples]) == pytest.approx(np.array(ROWS))


@pytest.mark.parametrize("mark", ",.")
@pytest.mark.parametrize("header", ["radius_px;distance_m", ""])
def test_a_large_radius_may_have_a_thousands_mark(header, mark):
    data = table(header, lambda r, d: f"{r * 6:,.0f}".replace(",", mark) + f";{d:.3f}")
    assert [row[1:] for row in parse_table(data, "table", "m").samples] == [(round(r * 6), d) for r, d in ROWS]


@pytest.mark.parametrize("row", ["{0},{1}", "{1},{0}"])
def test_with_no_headings_the_distance_is_what_grows_ever_faster(row):
    samples, notes = parse_table(table("", row.format), "table", "m")
    assert [sample[1:] for sample in samples] == ROWS
    assert "Took column" in notes[0]


@pytest.mark.parametrize(
    ("data", "unit", "cause"),
    [
        (table("Pixel dist,Real dist", "{},{}".format), None, "does not give the unit"),
        (CLEAN, "cm", "in m, not in cm"),
        (CLEAN.replace(b"0.65", b"O.65"), None, "row 7 has 'O.65'"),
        (CLEAN.replace(b"0.15", b"x"), None, "row 2 has 'x'"),
        (CLEAN.replace(b"0.65", b"65 cm"), None, "both cm and m"),
        (table("px,near m,far m", "{0},{1},{1}".format), None, "--columns"),
        (table("px,m", lambda r, d: f"{r},{d}".replace(".", ",")), None, "more numbers than headings"),
        (table("px,m", lambda r, d: f"{r},{d * 1000}"), None, "Check the unit"),
        (table("px,m", lambda r, d: f"{300 - r},{d}"), None, "do not grow"),
        (table("px,m", lambda r, d: f"{r * 2},{d}"), None, "too large for this mirror"),
        (CLEAN.decode().encode("utf-16"), None, "UTF-16"),
        (workbook()[:500], None, "not an .xlsx"),
        (b"1,2\n" * 6000, "m", "over 5000 rows"),
        ((b"1," * 30 + b"\n") * 4000, "m", "over 100,000 filled cells"),
        (CLEAN + b"\n\nRobot 2\n" + CLEAN, None, "second table from row 14"),
        (b"", None, "0 rows"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_ambiguous_or_wrong_is_refused_with_its_cause(data, unit, cause):
    with pytest.raises(InputError, match=cause):
        fit_tape(Profile(mirror=MIRROR), parse_table(data, "table", unit).samples, "table")


@settings(deadline=None, derandomize=True, max_examples=80)
@given(st.sampled_from(list(FORMS.values())), st.integers(0, 200), st.text('0123456789,;.-e"\n\t m', max_size=6))
def test_a_mangled_table_gives_a_rising_curve_or_a_message(data, at, junk):
    try:
        fit = fit_tape(Profile(), parse_table(data[:at] + junk.encode() + data[at + 2 :], "table").samples, "table")
    except InputError as error:
        assert error.remedy
    else:
        assert min(np.diff(fit.profile.range.distance_m)) > 0


def two_robots(active):
    book, data = openpyxl.Workbook(), io.BytesIO()
    book.active.title = "Notes"
    for name, rows in (("Robot 1", ROWS), ("Robot 2", ROWS[::2])):
        sheet = book.create_sheet(name)
        for row in (("px", "m"), *rows):
            sheet.append(row)
    book.active = book[active]
    book.save(data)
    return data.getvalue()


@pytest.mark.parametrize(
    ("active", "options", "said"),
    [
        ("Robot 2", [], "Read the sheet 'Robot 2'.\nFitted 5 rows"),
        ("Robot 2", ["--sheet", "robot 1"], "Read the sheet 'Robot 1'.\nFitted 10 rows"),
        ("Robot 2", ["--sheet", "Robot 3"], "no sheet named 'Robot 3'"),
        ("Notes", [], "Its sheets are 'Notes', 'Robot 1', 'Robot 2'"),
    ],
)
def test_a_workbook_is_read_at_its_active_sheet_however_short(tmp_path, active, options, said):
    (tmp_path / "tape.xlsx").write_bytes(two_robots(active))
    words = ["range", str(tmp_path / "tape.xlsx"), "--profile", str(tmp_path / "robot.toml"), *options]
    assert said in CliRunner().invoke(main, words).output
    assert (tmp_path / "robot.toml").exists() == ("Fitted" in said)


@pytest.mark.parametrize("note", ["max range", "Max", "min", "average of 3", "total guess", "mean"])
@pytest.mark.parametrize("noted", [0.15, 0.5, 1.5])
def test_a_measurement_with_a_note_is_kept(note, noted):
    data = table("note,px,m", lambda r, d: f"{note if d == noted else 'ok'},{r},{d}")
    assert [sample[1:] for sample in parse_table(data, "table").samples] == ROWS


def test_every_row_that_is_skipped_is_named():
    radius, metres = np.mean(ROWS, axis=0)
    ending = f"\nAverage,{radius:.0f},{metres:.2f}\nMax,{ROWS[-1][0]},1.5\nTotal:,1,2\n# old,3,4\nok,l62,I.4"
    samples, notes = parse_table(table("note,px,m", "ok,{},{}".format) + ending.encode(), "table")
    assert [sample[1:] for sample in samples] == ROWS
    assert [note.split(",")[0] for note in notes] == [f"Skipped row {number}" for number in range(12, 17)]


@pytest.mark.parametrize("count", [4, 5, 6])
@pytest.mark.parametrize("times", [0.1, 10])
def test_a_lost_or_extra_digit_among_few_marks_is_named_and_never_fitted(count, times):
    for wrong in range(count):
        marks = [Sample(f"mark {at}", radius_at(0.2 + at / 10), 0.2 + at / 10) for at in range(count)]
        marks[wrong] = marks[wrong]._replace(distance=times * marks[wrong].distance)
        try:
            said = str(fit_tape(Profile(mirror=MIRROR), marks, "The tape").bad_rows[0])
        except InputError as error:
            said = str(error)
        assert f"mark {wrong}" in said


def noisy_samples(seed):
    noise = np.random.default_rng(seed).normal(0, 0.5, len(ROWS))
    return [Sample(f"row {index}", radius + noise[index], metres) for index, (radius, metres) in enumerate(ROWS)]


@pytest.mark.parametrize("seed", range(4))
def test_the_curve_follows_the_mirror_between_noisy_rows(seed):
    fit = fit_tape(Profile(mirror=MIRROR), noisy_samples(seed), "table")
    between = np.linspace(0.17, 1.2, 20)
    _, ranges = Geometry(fit.profile).locate_all([320 + radius_at(metres) for metres in between], 240)
    assert ranges == pytest.approx(between, rel=0.035)
    assert fit.bad_rows == []
    assert 0.003 < fit.error_m < 0.06


@pytest.mark.parametrize("index", [0, 1, 4, 8, 9])
@pytest.mark.parametrize(("pixels", "times"), [(0, 10), (0, 0.1), (-30, 1), (1000, 1)])
def test_a_bad_row_is_named_and_left_out(index, pixels, times):
    samples = noisy_samples(0)
    place, radius, metres = samples[index]
    samples[index] = Sample(place, radius + pixels, metres * times)
    fit = fit_tape(Profile(mirror=MIRROR), samples, "table")
    assert [bad.sample.place for bad in fit.bad_rows] == [place]
    assert Geometry(fit.profile).locate(320 + radius_at(0.55), 240)[1] == pytest.approx(0.55, rel=0.02)


@pytest.mark.parametrize(
    ("name", "options", "most_error", "ball_height"),
    [("minho.csv", [], 0.1, 0.11), ("tku.csv", [], 0.03, 0.11), ("omicron-cm.csv", ["--unit", "cm"], 0.025, 0.021)],
)
def test_real_tables(tmp_path, name, options, most_error, ball_height):
    words = ["range", str(need_real_data() / "ranges" / name), "--profile", str(tmp_path / "robot.toml"), "--json"]
    result = json.loads(CliRunner().invoke(main, words + options).output.splitlines()[-1])
    assert 0 < result["error_m"] < most_error
    assert result["bad_rows"] == []
    assert load_profile(tmp_path / "robot.toml").heights.ball == ball_height
