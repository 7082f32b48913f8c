import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage
from scipy.optimize import brentq

import mooney_teach as mt
from mooney_teach.ambiguity import sphere
from mooney_teach.ambiguity.boundary import boundary_conditions, extrema, peaks
from mooney_teach.course.curves import isophote, true_wire
from mooney_teach.course.lesson04 import mirrored, wire
from mooney_teach.faces import held_out_faces

LAP = np.linspace(0, 2 * np.pi, 721)
R, THETA = sphere.polar_grid(300)
powers, radii = st.integers(2, 10), st.floats(0.2, 0.5)


def toward(angle):
    return np.stack([np.cos(angle), np.sin(angle)], axis=-1)


@given(st.floats(0, 7), st.floats(0, 7))
def test_the_mirrored_gradient_turns_twice_as_fast_as_t(uphill, t):
    assert np.allclose(mirrored(toward(uphill), toward(t)), -toward(2 * t - uphill))


def test_a_spheres_transition_curve_is_a_level_circle():
    depth = 150 * np.sqrt(1 - R**2)
    points, gradients, heights = true_wire(depth, 0.8)
    outward = (points - [149.5, -149.5]) / 90
    assert np.allclose(np.hypot(*outward.T), 1, atol=1e-3) and np.array_equal(points[0], points[-1])
    assert np.allclose(gradients, -0.75 * outward, atol=1e-3) and np.allclose(heights, 120, atol=0.05)
    assert np.allclose(np.hypot(*(isophote(mt.render(depth), 0.8)[:-1] - 149.5).T), 90, atol=0.1)
    with pytest.raises(ValueError, match="try another"):
        true_wire(depth, 1.5)


@given(st.floats(-1.5, 1.5))
def test_a_constant_angle_gives_a_spiral_of_known_pitch(phi):
    alpha = wire(0.5 * toward(LAP), -toward(LAP), np.full_like(LAP, phi))
    assert alpha[-1] == pytest.approx(np.pi * np.sin(2 * phi), abs=1e-3)


@given(powers, radii)
def test_the_power_family_has_its_closed_form(q, r0):
    surface, g0 = sphere.power_family(q, r0), r0 / np.sqrt(1 - r0**2)
    assert (surface.c, surface.k) == pytest.approx((2 / (q * r0 ** (q - 2) * np.sqrt(1 - r0**2)), -q / 2))
    for r in 0.1, r0, 0.7:
        g, h = r / np.sqrt(1 - r**2), g0 * (r / r0) ** (q - 1)
        closed_form = g**2 + 4 * h * (h - g) * np.cos(q * LAP / 2) ** 2
        assert np.allclose(surface.image(np.full_like(LAP, r), LAP), (1 + closed_form) ** -0.5, atol=1e-6)
    assert sphere.winding_number(surface, r0) == 1 - q


@given(powers, radii)
def test_eq_8_gives_the_familys_wire(q, r0):
    alpha = sphere.power_family(q, r0).alpha(np.full_like(LAP, r0), LAP)
    found = wire(r0 * toward(LAP), -sphere.sphere_slope(r0) * toward(LAP), -q * LAP / 2)
    assert np.allclose(found, alpha - alpha[0], atol=1e-4)


@pytest.mark.parametrize("q, radius", [(2, 0.879), (3, 0.989)])
def test_the_new_level_points_are_maxima(q, radius):
    surface = sphere.power_family(q)
    assert brentq(lambda r: surface.gradient(r, 0.0)[0], 0.5, 0.9999) == pytest.approx(radius, abs=1e-3)
    around = surface.depth(radius + 0.005 * np.cos(LAP), 0.005 * np.sin(LAP))
    assert (around < surface.depth(radius, 0.0)).all()


@given(st.floats(0.1, 0.5), st.integers(3, 8))
def test_the_swinging_family_keeps_every_pixel_and_is_level_only_at_the_centre(swing, lobes):
    surface = sphere.Swinging(0.3, swing, lobes)
    assert np.array_equal(surface.image(R, THETA) >= surface.threshold, R <= 0.3)
    assert np.nanmax(surface.gradient(R, THETA)[0]) < 0


def test_a_profile_with_a_seam_is_refused():
    with pytest.raises(ValueError, match="seam"):
        sphere.Winding(0.3, lambda r: r**2.5)


@given(st.floats(0.2, 0.55), st.floats(0.6, 0.95))
def test_ellipsoid_and_cone_have_the_spheres_disc(r0, width):
    for depth in sphere.ellipsoid(R, r0, width), sphere.cone(R, r0):
        white = mt.render(150 * depth) >= np.sqrt(1 - r0**2)
        assert np.abs(R - r0)[white != (r0 >= R)].max(initial=0) < 1 / 150


def bending(depth):
    return np.nansum(ndimage.laplace(depth) ** 2)


@pytest.mark.parametrize("number, threshold", [(0, 0.6), (3, 0.8), (5, 0.95)])
def test_the_twin_keeps_the_image_and_loses_the_face(number, threshold):
    depth = held_out_faces()[number].depth
    twin, surface = mt.ambiguous_twin(depth, threshold, progress=iter), np.isfinite(depth)
    same = (mt.normals(twin)[..., 2] >= threshold) == (mt.normals(depth)[..., 2] >= threshold)
    assert same[surface].mean() >= 0.995
    assert mt.angular_error(mt.normals(twin), mt.normals(depth)) >= 8
    assert bending(twin) < bending(depth)
    fixed = boundary_conditions(depth)
    assert np.array_equal(twin[fixed], depth[fixed]) and np.array_equal(np.isfinite(twin), surface)


@pytest.mark.parametrize("side, like", [(30, None), (-55, None), (40, 2)])
def test_a_twin_or_a_lookalike_holds_under_its_own_lamp(side, like):
    depth, light = held_out_faces()[0].depth, mt.light_from(side, 15)
    other = like and held_out_faces()[like].depth
    twin = mt.ambiguous_twin(depth, 0.6, progress=iter, light=light, like=other)
    true = np.where(np.isfinite(twin), depth, np.nan)
    assert np.sum((mt.render(twin, light) >= 0.6) != (mt.render(true, light) >= 0.6)) <= 5
    assert mt.angular_error(mt.normals(twin), mt.normals(depth)) > 6


def test_a_level_top_is_one_peak_and_the_twin_stays_level_at_given_points():
    assert peaks(np.array([[0.0, 2, 2, 0, 1, 0]])).tolist() == [[False, True, False, False, True, False]]
    depth = held_out_faces()[7].depth
    twin, points = mt.ambiguous_twin(depth, 0.88, progress=iter), tuple(extrema(depth).T)
    assert np.allclose(mt.normals(twin)[points], mt.normals(depth)[points])


def test_constraining_only_the_curve_lets_pixels_turn():
    depth = held_out_faces()[7].depth
    twin = mt.ambiguous_twin(depth, 0.88, curve_only=True, progress=iter)
    assert ((mt.render(twin) >= 0.88) != (mt.render(depth) >= 0.88)).sum() > 300


@pytest.mark.parametrize(
    "depth, threshold, cause",
    [
        (np.eye(9), 1, "threshold"),
        (np.ones(9), 0.8, "H, W"),
        (np.eye(2), 0.8, "free"),
        (np.eye(600), 0.8, "shrink"),
    ],
)
def test_bad_twin_requests(depth, threshold, cause):
    with pytest.raises(ValueError, match=cause):
        mt.ambiguous_twin(depth, threshold)
