import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mooney_teach import solve_eikonal
from mooney_teach.course.lesson03 import fast_march


def seed_at(shape, *where):
    known = np.full(shape, np.nan)
    known[where] = 0
    return known


def rough_problem(seed, height, width):
    """Slopes with holes and flats, and three seeds whose heights may be far apart."""
    rng, shape = np.random.default_rng(seed), (height, width)
    slope = 100 ** rng.random(shape) * rng.choice([1, 0, np.nan], shape, p=[0.7, 0.15, 0.15])
    known, seeds = np.full(shape, np.nan), rng.integers(slope.size, size=3)
    known.flat[seeds], slope.flat[seeds] = rng.normal(0, 30, 3), 1
    return slope, known


problems = st.builds(rough_problem, st.integers(0, 10**6), st.integers(1, 20), st.integers(1, 20))


@given(problems)
def test_seeds_are_kept_and_every_other_pixel_solves_the_upwind_equation(problem):
    slope, known = problem
    u, seeds = solve_eikonal(slope, known), np.isfinite(known)
    assert np.array_equal(u[seeds], known[seeds])
    around = np.pad(np.nan_to_num(u, nan=np.inf), 1, constant_values=np.inf)
    lowest = np.minimum(around[1:-1, :-2], around[1:-1, 2:]), np.minimum(around[:-2, 1:-1], around[2:, 1:-1])
    reached = np.isfinite(slope) & np.isfinite(np.minimum(*lowest)) & ~seeds
    rises = [(u - neighbour)[reached].clip(0) for neighbour in lowest]
    assert np.allclose(np.hypot(*rises), slope[reached], 0, 1e-6) and np.isnan(u[~reached & ~seeds]).all()


@given(problems)
def test_it_agrees_with_the_lessons_heap(problem):
    assert np.allclose(solve_eikonal(*problem), fast_march(*problem), 0, 1e-6, equal_nan=True)


def test_a_seed_is_kept_even_above_what_its_neighbours_allow():
    assert solve_eikonal([[1, 1, 1, 1]], [[0, np.nan, 9, np.nan]]).tolist() == [[0, 1, 9, 10]]


@pytest.mark.parametrize("contrast", [1, 100])
def test_it_agrees_with_scikit_fmm(contrast):
    skfmm = pytest.importorskip("skfmm")
    slope = float(contrast) ** np.random.default_rng(0).random((60, 70))
    known = seed_at(slope.shape, [20, 50], [30, 5])
    theirs = skfmm.travel_time(np.nan_to_num(known, nan=1), 1 / slope, order=1)
    assert np.allclose(solve_eikonal(slope, known), theirs, 0, 1e-6)


def test_even_slope_gives_nearly_the_distance():
    u = solve_eikonal(np.ones((101, 101)), seed_at((101, 101), 0, 0))
    assert np.array_equal(u[0], np.arange(101))
    assert u[-1, -1] == pytest.approx(100 * np.sqrt(2), rel=0.015)


def test_what_cannot_be_reached_is_nan():
    assert np.array_equal(
        solve_eikonal([[1, 2, np.nan, 1]], seed_at((1, 4), 0, 0)), [[0, 2, np.nan, np.nan]], True
    )


@pytest.mark.parametrize(
    "slope, known, cause",
    [
        ([[1, 1]], [[np.nan] * 2], "no seed"),
        ([[1, -1]], [[0, np.nan]], "negative"),
        ([[1, 1]], [[0]], "same shape"),
    ],
)
def test_bad_problems(slope, known, cause):
    with pytest.raises(ValueError, match=cause):
        solve_eikonal(slope, known)
