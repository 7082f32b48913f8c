"""What lesson 05's prose says, beyond the numbers that its own cells print."""

import numpy as np
import pytest

from mooney_teach.ambiguity.sphere import Swinging, Winding, power_family, sphere_slope
from mooney_teach.course.lesson05 import score_impostor
from tests.claims.reading import lesson_fixture, numbers

LAP = np.linspace(0, 2 * np.pi, 361)
R, THETA = np.meshgrid((np.arange(300) + 0.5) / 300, LAP)
lesson = lesson_fixture(5)


def in_x_and_y(surface):
    return lambda x, y: surface.depth(np.hypot(x, y), np.arctan2(y, x))


@pytest.mark.parametrize("q", [2, 3, 6, 10])
def test_the_papers_gradient_winds_q_times_from_outward_and_its_waves_shrink(q):
    outward, around = power_family(q).gradient(0.3, LAP)
    assert np.allclose(outward + 1j * around, sphere_slope(0.3) * np.exp(-1j * q * LAP), atol=1e-6)
    assert np.ptp(power_family(q).depth(0.3, LAP)) == pytest.approx(2 * 0.094 / q, rel=0.01)


@pytest.mark.parametrize("q", [3, 6, 10])
def test_a_crest_has_a_saddle_inside_the_curve_and_a_summit_outside(q):
    climbs = power_family(q).gradient(np.array([0.01, 0.3, 1 - 1e-12]), 0.0)[0] > 0
    assert climbs.tolist() == [False, True, False]


def test_at_two_the_centre_is_a_saddle_and_at_six_the_summits_hug_the_rim():
    assert np.sign(power_family(2).gradient(0.01, np.array([0, np.pi / 2]))[0]).tolist() == [1, -1]
    from_rim = np.array([0.002, 0.0005]) / 160  # the lesson's sphere has a radius of 160 pixels
    assert np.sign(power_family(6).gradient(1 - from_rim, 0.0)[0]).tolist() == [1, -1]


@pytest.mark.parametrize("q", range(3, 9))
def test_a_swing_of_a_half_keeps_every_tone_and_falls_along_every_spoke(q):
    assert score_impostor(in_x_and_y(Swinging(0.3, 0.5, q, 0.25))).result == pytest.approx(0.094 / q, 0.01)


@pytest.mark.parametrize("swing, fade", [(0.5, 0.1), (0.8, 0.25)])
def test_a_short_fade_or_a_large_swing_turns_pixels(lesson, swing, fade):
    surface = Swinging(0.3, swing, 4, fade)
    assert np.mean((surface.image(R, THETA) >= surface.threshold) != (R <= 0.3)) > 0.005
    assert numbers(lesson.exact(swing, 4, fade))[0] > 0


def test_two_powers_mix_into_four_waves():
    assert Winding(0.3, lambda r: r**2 + r**6 / 0.3**4).k == pytest.approx(-2)


def test_the_challenge_refuses_hidden_summits_and_steps():
    def stepped(x, y):
        return np.sqrt(1 - x**2 - y**2) - 0.05 * ((x > 0.1) & (y > 0))

    assert score_impostor(in_x_and_y(power_family(6))).result is None
    assert "step" in score_impostor(stepped).message
