"""What the lessons' prose says that the demos show."""

import numpy as np

from mooney_teach.demos import lesson03, lesson04, lesson05, lesson10
from mooney_teach.shading import light_from
from mooney_teach.topdown import experiments
from mooney_teach.topdown.cases import Case, make_cases


def set_to(demo, **values):
    for name, value in values.items():
        demo.controls[name].value = value
    assert demo.error is None
    return demo.view


def test_03_the_nose_caves_in_without_its_peak():
    demo = lesson03.recover()
    *_, true, given = set_to(demo, depth="face").panels
    tip = np.nanargmax(true.depth)
    assert np.nanmean(np.abs(given.depth - true.depth)) < 1
    assert set_to(demo, missing=1).panels[-1].depth.flat[tip] < true.depth.flat[tip] - 10


def test_04_which_directions_close():
    demo = lesson04.closing()
    assert all("another shape" in set_to(demo, half_turns=turns, start=35).text for turns in (-3, 1, 2))
    assert all("same level circle" in set_to(demo, half_turns=0, start=start).text for start in (-90, 0, 90))
    assert "tear" in set_to(demo, start=45).text


def test_05_the_winding_number_counts_peaks_minus_saddles():
    demo = lesson05.winding()
    for radius, winds, counts in (0.075, "+1", "1 − 0"), (0.495, "-2", "1 − 3"), (0.995, "+1", "4 − 3"):
        text = set_to(demo, radius=radius).text
        assert f"winds {winds} " in text and text.endswith(f"{counts}.")


def test_08_more_modes_help_with_grey_and_not_with_two_tones():
    case = Case(make_cases()[2].face, light_from(35, 15), "textured")
    grey, two_tone = (
        [case.error(case.solve("csh", grey, modes=modes)) for modes in (20, 76)] for grey in (True, False)
    )
    assert grey[1] < grey[0] and two_tone[1] > two_tone[0]


def test_09_the_papers_measure_stays_between_4_and_8_degrees_over_thresholds():
    measure = experiments.thresholds(make_cases("photo")[0], range(15, 76, 10), progress=iter)["paper"]
    assert (round(measure.min()), round(measure.max())) == (4, 8)


def test_10_the_feasible_region_shrinks_to_the_light_or_vanishes():
    demo = lesson10.feasible_lights()
    region = set_to(demo, count=512).panels[1].lines[0]
    assert (
        np.hypot(region.x - 30, region.y - 15).size > 0 and np.hypot(region.x - 30, region.y - 15).max() < 7
    )
    assert ", 0 of" in set_to(demo, allowed="someone else").text
