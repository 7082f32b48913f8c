"""Lesson 05: other answers to its exercises, and what its prose claims."""

import numpy as np
import pytest

from mooney_teach.ambiguity.sphere import Swinging, Winding, power_family, sphere_slope
from mooney_teach.course import lesson05 as ours
from tests.lessons.checks import LessonChecks, lesson_fixture, numbers

lesson = lesson_fixture(5)


def complex_step(surface, x, y):
    return surface(x + 1e-20j, y).imag * 1e20, surface(x, y + 1e-20j).imag * 1e20


def measured_swing(theta, A, q, r0):
    inside, on, outside = (Swinging(r0, A, q).alpha(r0 + step, theta) for step in (-1e-6, 0, 1e-6))
    return on, (outside - inside) / 2e-6


def winding(z_x, z_y):
    return np.angle((z_x + 1j * z_y)[1:] / (z_x + 1j * z_y)[:-1]).sum() / (2 * np.pi)


RIGHT = {
    "constants": lambda r0, f, f_r: [
        c := 2 * np.tan(np.arcsin(r0)) / f_r,
        -(r0**2) / np.sqrt(1 - r0**2) / c / f,
    ],
    "impostor": lambda x, y, q, r0: power_family(q, r0).depth(np.abs(x + 1j * y), np.angle(x + 1j * y)),
    "slopes_of": complex_step,
    "swing": measured_swing,
    "turns": winding,
}
WRONG = {
    "impostor": [lambda x, y, q, r0: power_family(q, r0).depth(np.hypot(x, y), np.arctan(y / x))],
    "swing": [
        lambda *given: (
            measured_swing(*given) - np.multiply.outer([0, 2 * sphere_slope(given[3])], 0 * given[0] + 1)
        ),
        lambda theta, *rest: (
            measured_swing(theta, *rest)[0] - measured_swing(0, *rest)[0],
            measured_swing(theta, *rest)[1],
        ),
    ],
    "turns": [
        lambda z_x, z_y: round(np.unwrap(np.arctan2(z_y, z_x))[-1] / (2 * np.pi)),
        lambda *z: int(winding(*z)),
    ],
}


LAP = np.linspace(0, 2 * np.pi, 361)
R, THETA = np.meshgrid((np.arange(300) + 0.5) / 300, LAP)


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
    surface = Swinging(0.3, 0.5, q, 0.25)
    assert np.array_equal(surface.image(R, THETA) >= surface.threshold, R <= 0.3)
    assert surface.gradient(R, THETA)[0].max() < 0


@pytest.mark.parametrize("swing, fade", [(0.5, 0.1), (0.8, 0.25)])
def test_a_short_fade_or_a_large_swing_turns_pixels(lesson, swing, fade):
    surface = Swinging(0.3, swing, 4, fade)
    assert np.mean((surface.image(R, THETA) >= surface.threshold) != (R <= 0.3)) > 0.005
    assert numbers(lesson.exact(swing, 4, fade))[0] > 0


def test_two_powers_mix_into_four_waves():
    assert Winding(0.3, lambda r: r**2 + r**6 / 0.3**4).k == pytest.approx(-2)


def test_the_proofs_two_bounds():
    g0, r = sphere_slope(0.3), R[:, 10:200]
    assert np.all(np.abs(sphere_slope(r) ** 2 - g0**2) >= 0.3 * np.abs(r - 0.3))
    rates = []
    for A in 0.4, 0.1, 0.01:
        added = (
            np.sum(np.square(Swinging(0.3, A, 4).gradient(r, THETA[:, 10:200])), axis=0)
            - sphere_slope(r) ** 2
        )
        rates.append(np.abs(added / (r - 0.3)).max() / A)
    assert max(rates) < 2 * min(rates)


def test_the_challenge_refuses_another_wire_and_a_step(lesson):
    def stepped(x, y):
        return lesson.my_impostor(x, y) - 0.05 * ((x > 0.4) & (y > 0))

    assert "wanted wire" in ours.score_impostor(lesson.sphere).message
    assert "step" in ours.score_impostor(stepped).message


def test_the_challenge_is_not_won_by_a_spike_on_the_curve(lesson):
    def spiked(x, y):
        return lesson.sphere(x, y) + ours.wanted_wire(np.arctan2(y, x)) * (abs(np.hypot(x, y) - 0.3) < 1e-9)

    assert "does not pass through" in ours.score_impostor(spiked).message


class TestLesson(LessonChecks):
    module, right, wrong = ours, RIGHT, WRONG
