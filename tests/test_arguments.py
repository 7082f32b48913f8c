"""Every public function gives the right answer, or a ValueError that names the cause."""

import inspect
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

import mooney_teach as mt
from mooney_teach import faces
from mooney_teach.ambiguity import sphere
from mooney_teach.topdown import cases, experiments, kb

FACE, PHOTO = faces.reference_face(), faces.portrait()
DEPTH = FACE.depth[60:100:4, 40:88:4].astype(float) / 4
NORMALS, GREY = mt.normals(DEPTH), mt.render(DEPTH)
WHITE, CASE = GREY > 0.8, cases.make_cases()[0]
SEED = np.where(GREY.max() == GREY, 0, np.nan)
QUIET = {"progress": iter}

# Each function, with arguments that work.
CALLS = {
    mt.two_tone: {"image": GREY, "threshold": 0.8, "blur": 1},
    mt.transition_curve: {"white": WHITE, "where": GREY > 0.3},
    mt.normals: {"depth": DEPTH},
    mt.light_from: {"side": 20, "up": 10},
    mt.render: {"depth": DEPTH, "light": (1, 0, 1), "albedo": GREY, "shadows": True, "ambient": 0.1},
    mt.angular_error: {"a": NORMALS, "b": NORMALS[::-1], "where": WHITE},
    mt.solve_eikonal: {"slope": GREY, "known": SEED},
    mt.ambiguous_twin: {"depth": DEPTH, "threshold": 0.8, "fixed": GREY > 0.99, "curve_only": False} | QUIET,
    mt.reconstruct: {
        "image": PHOTO.image,
        "landmarks": PHOTO.landmarks,
        "method": "kb",
        "light": (0, 0, 1),
        "check": False,
    },
    mt.load_image: {"source": b"P5 2 1 255 ab", "max_side": 5},
    faces.mooney: {"picture": FACE.clay(), "black": 0.4},
    faces.unmask: {"values": FACE.depth[faces.MASK]},
    faces.portrait: {"name": "hopper"},
    PHOTO.mooney: {"black": 0.4, "blur": 1},
    FACE.photo: {"light": (0, 0, 1)},
    cases.Case: {"face": FACE, "light": (0, 0, 1), "kind": "clay", "black": 0.4},
    cases.make_cases: {"kind": "clay", "faces": [FACE], "seed": 0},
    kb.Weights: {"depth": 1, "anchor": 0.1},
    sphere.power_family: {"q": 3, "r0": 0.3},
    sphere.Winding: {"r0": 0.3, "f": np.square},
    sphere.Swinging: {"r0": 0.3, "swing": 0.5, "lobes": 4, "fade": 0.2},
    sphere.winding_number: {"surface": sphere.power_family(3), "radius": 0.3},
    experiments.paper_measure: {"cases": [CASE], "methods": ["kb"]} | QUIET,
    experiments.shifted_landmarks: {"case": CASE, "shifts": [1], "method": "kb"} | QUIET,
    experiments.thresholds: {"case": CASE, "percents": [40], "method": "kb"} | QUIET,
    experiments.against_truth: {"cases": [CASE], "methods": ["kb"]} | QUIET,
    experiments.swaps: {"cases": [CASE], "references": [FACE]} | QUIET,
    experiments.coverage: {"cases": [CASE], "levels": [90]} | QUIET,
    experiments.inversion: {"cases": [CASE], "seed": 0} | QUIET,
}
every_function = pytest.mark.parametrize("function", CALLS, ids=lambda function: function.__qualname__)
ODD = st.sampled_from(
    [
        None,
        "kb?",
        -1,
        0,
        2.5,
        1e9,
        np.nan,
        np.inf,
        1j,
        [],
        [[1], [2, 3]],
        {},
        object(),
        PHOTO,
        GREY,
        WHITE,
        NORMALS,
    ]
)
ARRAYS = arrays.arrays(
    st.sampled_from([bool, np.uint8, int]), arrays.array_shapes(min_dims=0, max_dims=3, min_side=0)
)


def test_the_sweep_covers_the_top_level():
    assert {value for value in map(vars(mt).get, mt.__all__) if inspect.isfunction(value)} <= set(CALLS)


@every_function
@given(data=st.data())
def test_an_odd_argument_works_or_gets_our_own_value_error(function, data):
    name = data.draw(st.sampled_from(sorted(CALLS[function])))
    try:
        function(**CALLS[function] | {name: data.draw(ODD | ARRAYS)})
    except FileNotFoundError:
        assert function is mt.load_image
    except ValueError as error:
        assert not re.search(
            "broadcast|truth value|inhomogeneous|could not convert|zero-size|unpack|matmul", str(error)
        )


@pytest.mark.parametrize(
    "function", list(CALLS)[:9] + [faces.mooney, faces.unmask], ids=lambda one: one.__name__
)
def test_lists_and_integer_masks_give_the_same_answer(function):
    def plain(value):
        if not isinstance(value, np.ndarray):
            return value
        return (value.astype(int) if value.dtype == bool else value).tolist()

    results = (
        function(**CALLS[function]),
        function(**{name: plain(value) for name, value in CALLS[function].items()}),
    )
    assert np.allclose(*(getattr(result, "depth", result) for result in results), atol=1e-4, equal_nan=True)


@pytest.mark.parametrize(
    "call, cause",
    [
        (lambda: mt.angular_error(DEPTH, DEPTH + 1), "normals"),
        (lambda: mt.angular_error(DEPTH[:, :3], DEPTH[:, :3]), "length 1"),
        (lambda: mt.angular_error(NORMALS, NORMALS, GREY), "True and False"),
        (lambda: mt.two_tone(255 * GREY, 0.5), "run up to"),
        (lambda: mt.transition_curve(GREY), "two_tone cuts"),
        (lambda: mt.render(DEPTH, albedo=255 * GREY), "0 to 1"),
        (lambda: faces.mooney(PHOTO.image), "face frame"),
        (lambda: mt.reconstruct(PHOTO.image, PHOTO.landmarks, "kb", modes=3), "takes reference, weights"),
        (lambda: sphere.Winding(0.3, lambda r: r), "slope must be 0"),
        (lambda: sphere.Winding(0.3, lambda r: r**-2), "slope must be 0"),
        (lambda: sphere.Winding(0.3, lambda r: r**2 * np.sqrt(0.5 - r)), "finite"),
    ],
)
def test_what_would_have_been_a_wrong_answer_is_named(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
