"""The head itself: one solid that stands up, with lips that meet and teeth that stay behind them."""

from dataclasses import replace

import numpy as np
import pytest
import trimesh
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage

from mooney_teach.heads.model.head import Head
from mooney_teach.heads.model.morphable import EXPRESSIONS, EYEBALL, MOUTH, OPENINGS, TEETH, head_model
from mooney_teach.heads.pose import Camera, Pose
from mooney_teach.heads.scenes import Sitter
from mooney_teach.heads.simulator import hair
from mooney_teach.surfaces.raster import vertex_normals

MODEL = head_model()
GRIN = {"smile": 1, "upper lip up": 0.8, "lower lip down": 0.6, "jaw open": 0.1}


def coefficients(expression, seed=None):
    identity = np.random.default_rng(seed).standard_normal(MODEL.identities) * (seed is not None)
    return np.r_[identity, [expression.get(name, 0) for name in EXPRESSIONS]]


def seen(parts, expression, seed=None, yaw=0):
    """Where these parts can be seen, at one pixel to the millimetre."""
    head = Head(coefficients(expression, seed), Camera(Pose(yaw), 1, 100, 100))
    return head.coverage((200, 200)).picture(np.isin(MODEL.part, parts), 0) > 0.5


@pytest.mark.parametrize("name", np.compress(~OPENINGS, EXPRESSIONS))
def test_only_an_opening_shows_the_inside_of_the_mouth(name):
    assert max(seen((TEETH, MOUTH), {name: 1}, yaw=yaw).sum() for yaw in (0, 50)) < 10


@settings(max_examples=15)
@given(st.integers(0, 10**6), st.floats(0, 1))
def test_everyone_can_shut_their_mouth(seed, smile):
    assert seen((TEETH, MOUTH), {"smile": smile}, seed).sum() < 30  # a grin shows over 300


@pytest.mark.parametrize("seed", [None, 1, 2, 3])
def test_a_grin_shows_teeth_in_one_opening_and_two_eyes(seed):
    inside, count = ndimage.label(seen((TEETH, MOUTH), GRIN, seed), np.ones((3, 3)))
    sizes = np.sort(np.bincount(inside.ravel())[1:])
    assert count and sizes[-1] > 300 and sizes[:-1].sum() < 5
    assert seen((TEETH,), GRIN, seed).sum() > 0.5 * sizes[-1]
    assert ndimage.label(ndimage.binary_opening(seen((EYEBALL,), GRIN, seed)))[1] == 2


@pytest.mark.parametrize("seed", range(6))
def test_the_mouth_never_pokes_through_the_skin_of_an_odd_head(seed):
    odd = coefficients({"jaw open": 0.2 * seed, "lips pressed": 0.5}, seed) * np.r_[[1.7] * 150, [1] * 16]
    for yaw in 0, 45, 85:
        head = Head(odd, Camera(Pose(yaw, 15), 1, 120, 100))
        inside = head.coverage((240, 240)).picture(np.isin(MODEL.part, (TEETH, MOUTH)), 0) > 0.5
        lips = head.points[
            MODEL.outside & (np.hypot(MODEL.chart[:, 0] / 30, (MODEL.chart[:, 1] + 34) / 9) < 1)
        ]
        rows = np.nonzero(inside)[0]
        assert np.sum((rows > lips[:, 1].max() + 2) | (rows < lips[:, 1].min() - 2)) < 3


@pytest.mark.parametrize(
    "expression", [GRIN, *({name: 1} for name in EXPRESSIONS[:10] if name != "jaw open")]
)
def test_no_expression_folds_the_cheeks_or_the_chin(expression):
    x, y, z = MODEL.chart.T
    skin = MODEL.outside & (z > 0) & (y < -10) & (np.hypot(x / 30, (y + 34) / 9) > 1)
    at_rest, moved = (
        vertex_normals(MODEL.vertices(coefficients(one)), MODEL.triangles) for one in ({}, expression)
    )
    assert np.sum(at_rest * moved, axis=1)[skin].min() > 0


@pytest.mark.parametrize("seed", [None, 4, 5])
def test_a_head_is_one_solid_that_stands_on_its_base(seed):
    mesh = trimesh.Trimesh(MODEL.vertices(coefficients(GRIN, seed)), MODEL.triangles, process=False)
    assert mesh.is_volume and mesh.body_count == 1 and mesh.euler_number == 2
    base = mesh.vertices[mesh.vertices[:, 1] < mesh.bounds[0, 1] + 0.01]
    assert np.ptp(base[:, 0]) > 80 and base[:, 2].min() < mesh.center_mass[2] < base[:, 2].max()


@pytest.mark.parametrize("seed", range(4))
def test_no_ear_shows_through_loose_hair(seed):
    rng = np.random.default_rng(seed)
    sitter = Sitter.draw(rng)
    cage = MODEL.vertices(sitter.coefficients)[: len(MODEL.mean)]
    sheet = hair._sheet(cage, replace(sitter.complexion, bald=False), "loose", 1, rng).reshape(-1, 3)
    tip = cage[np.argmax(cage[:, 0] * (np.abs(cage[:, 1] - 20) < 25) * (np.abs(cage[:, 2] + 60) < 25))]
    beside = (np.linalg.norm((sheet - tip)[:, 1:], axis=1) < 12) & (sheet[:, 0] > 0)
    assert sheet[beside, 0].min() > tip[0]
