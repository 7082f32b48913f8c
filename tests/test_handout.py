"""`jupyter nbconvert --to handout`."""

import re

import pytest
from nbconvert.exporters import get_exporter

from tests.course import LECTURE, LESSONS, about, cells


def handout(path):
    return get_exporter("handout")().from_filename(path)[0]


@pytest.mark.parametrize("path", [LESSONS[5], LECTURE], ids=["lesson", "lecture"])
def test_a_handout_has_every_picture_and_nothing_about_running_it(path):
    page = handout(path)
    stills = [one for cell in cells(path) for one in cell.outputs if "image/png" in one.get("data", {})]
    assert page.count("<figure>") == len(stills) > 5
    assert not re.search("still picture|Not solved yet|This runs|Run All|# Imports|%%lesson", page)


def test_the_lectures_has_each_headline_with_its_picture_and_no_notes():
    page = handout(LECTURE)
    slides = [about(cell) for cell in cells(LECTURE) if about(cell)]
    assert len(re.findall(r"<figure><h2", page)) == len(slides)
    assert not any(slide["notes"][:30] in page for slide in slides)
