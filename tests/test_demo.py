"""Demos, pictures and stills, with no browser."""

import gc
import io
import json
import re
import subprocess
import sys
import weakref

import ipywidgets
import matplotlib.pyplot as plt
import nbformat
import numpy as np
import plotly.graph_objects as go
import pytest
from hypothesis import given
from hypothesis import strategies as st
from ipywidgets.widgets.widget import _instances
from nbconvert import LatexExporter
from PIL import Image
from refresh_lessons import execute

from mooney_teach.course.common import counted
from mooney_teach.display import Demo, Mesh, PathBox, Picture, Points, Relief, Upload, View, progress, show
from mooney_teach.display.graphs import draw_graph
from mooney_teach.display.snapshot import snapshot
from mooney_teach.display.stills import compact, still
from tests.course import ROOT, closing_new_demos, run_cell
from tests.driver import shown

X, Y = np.meshgrid(np.linspace(-2, 2, 41), np.linspace(-2, 2, 41))
HILL = np.exp(-(X**2 + Y**2))


@pytest.fixture(autouse=True)
def close_demos():
    with closing_new_demos():
        yield


@pytest.fixture
def published(monkeypatch):
    bundles = []
    for module in "stills", "demo":
        monkeypatch.setattr(
            f"mooney_teach.display.{module}.display", lambda bundle, **_: bundles.append(bundle)
        )
    return bundles


def sent_by(demo):
    messages = []
    demo.board.send = lambda message, buffers=(): messages.append(message | {"buffers": buffers})
    return messages


def graph():
    figure, axes = plt.subplots()
    axes.plot([0, 1])
    return figure


def test_the_examples_in_the_docs_run(published):
    text, names = (ROOT / "docs" / "demos.md").read_text("utf-8"), {}
    with closing_new_demos() as made:
        for indent, example in re.findall(r"^( *)```python\n(.*?)^ *```", text, re.DOTALL | re.MULTILINE):
            run_cell(re.sub(f"(?m)^{indent}", "", example), names)
        assert made() and not [demo.error for demo in made() if demo.error]


@pytest.mark.parametrize(
    "drawn",
    [
        lambda: HILL,
        lambda: HILL.tolist(),
        lambda: HILL[20],
        lambda: np.dstack([HILL] * 3),
        graph,
        lambda: plt.plot([0, 1]) and None,
        lambda: graph().axes[0],
        lambda: plt.plot([0, 1]),
        lambda: plt.imshow(HILL),
        lambda: plt.subplots(2, 2)[1],
        lambda: plt.subplots(1, 2),
        lambda: go.FigureWidget(go.Surface(z=HILL)),
        lambda: go.Surface(z=HILL * np.nan),
        lambda: go.Mesh3d(x=[0, 1, 0], y=[0, 0, 1], z=[0, 0, 1]),
        lambda: go.Surface(z=HILL),
        lambda: go.Figure(go.Scatter(y=[1, np.nan, 2])),
        lambda: go.Figure(
            go.Scatter3d(x=[0, 1], y=[0, 1], z=[0, None], mode="lines+markers+text", text=["a", "b"])
        ),
        lambda: {"Hill": HILL, "Relief": Relief("", HILL), "Graph": graph()},
        lambda: [[HILL, HILL], [graph()]],
    ],
)
def test_whatever_a_person_would_return_is_shown(drawn):
    demo = Demo(drawn)
    assert demo.error is None and not plt.get_fignums()
    assert np.ptp(np.asarray(still(demo.view))) > 100
    json.dumps(demo.board.packed()[0], allow_nan=False)


@pytest.mark.parametrize(
    ("body", "heights"),
    [
        ("plt.plot([1]); plt.show()", [1]),
        ("plt.plot([1]); plt.show(); return plt.gcf()", [1]),
        ("plt.plot([1]); plt.show(); plt.plot([2]); plt.show()", [1, 2]),
        ("plt.plot([1]); plt.figure(); plt.plot([2])", [1, 2]),
        ("plt.plot([1]); plt.figure(); return plt.plot([2])", [1, 2]),
        ("figure, axes = plt.subplots(); axes.plot([1]); figure.show(); return figure", [1]),
        ("plt.plot([1]); plt.close(); return plt.plot([2])", [2]),
    ],
)
def test_every_figure_that_pyplot_would_show_is_shown_once(body, heights):
    cells_own, backend = plt.figure(), plt.get_backend()
    demo = Demo(run_cell(f"def draw(): {body}", names := {"plt": plt}) or names["draw"])
    assert [line.get_ydata()[0] for panel in demo.view.panels for line in panel.axes[0].lines] == heights
    assert plt.get_fignums() == [cells_own.number] and not cells_own.axes and plt.get_backend() == backend
    plt.close(cells_own)


def test_what_is_printed_is_shown_even_before_an_error(capsys):
    demo = Demo(lambda n: print("n is", n) or View([], f"{1 / n}"), n=ipywidgets.IntSlider(2))
    assert demo.view.text == "n is 2\n0.5"
    demo.set(n=0)
    assert demo.board.problem.startswith("n is 0\nThat did not work") and not capsys.readouterr().out


def test_in_a_kernel_nothing_private_is_saved_and_a_bare_picture_shows_itself(tmp_path):
    leaky = """
import matplotlib.pyplot as plt, numpy as np, plotly.graph_objects as go, sys
from PIL import Image
from mooney_teach.display import *

def draw(n):
    print("me.jpg"), print("me.jpg", file=sys.stderr), display("me.jpg")
    plt.imshow(np.eye(n)), plt.show()
    display(Image.new("L", (9, 9)))
    go.Figure(go.Surface(z=np.eye(n))).show()
    show(np.eye(n))

(demo := Demo(draw, private=True, n=(2, 9)))"""
    sources = leaky, "demo.set(n=3)", "print(len(demo.view.panels), demo.error)", "Picture('Eye', np.eye(3))"
    sources += "View(np.eye(3), 'Three dots')", "plt.plot([0, 1]);"
    notebook = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, sources)])
    execute(notebook, tmp_path)
    saved = [str(cell.outputs) for cell in notebook.cells]
    assert not re.search("me.jpg|image/png|plotly", saved[0] + saved[1]) and "4 None" in saved[2]
    assert all("image/png" in outputs for outputs in saved[3:])
    assert notebook.cells[4].outputs[-1].data["text/plain"] == "Three dots"  # which nbval compares


def test_titles_words_and_legends_are_kept(published):
    named = go.Figure([go.Scatter(y=[0, 1], name="Mine"), go.Scatter(y=[1, 0])])
    drawn, picture, plotted = View({"A": graph(), "B": Picture("", HILL), "C": named}).panels
    assert (drawn.get_suptitle(), picture.title, plotted.layout.title.text) == ("A", "B", "C")
    assert [trace.showlegend for trace in plotted.data] == [None, False]
    assert plotted.layout.template.layout.showlegend is None
    show(View(HILL, "First"), text="Second")
    assert published[-1]["text/plain"] == "First\nSecond"


def test_the_short_forms_of_interact_are_widgets():
    demo = Demo(
        lambda k, n, name, on, same: View([], f"{k} {n} {name} {on} {same}"),
        k=(0.5, 2.0),
        n=(1, 9),
        name=["a", "b"],
        on=True,
        same=ipywidgets.fixed(7),
    )
    kinds = [type(control).__name__ for control in demo.controls.values()]
    assert kinds[:4] == ["FloatSlider", "IntSlider", "Dropdown", "Checkbox"]
    demo.controls["n"].value = 2
    assert demo.view.text == "1.25 2 a True 7"


def test_a_menu_is_set_by_label_with_one_drawing():
    drawn = []
    menu = ipywidgets.Dropdown(options={"sine": np.sin, "cosine": np.cos})
    demo = Demo(lambda z, n: drawn.append(z) or z(X), z=menu, n=(0, 9))
    demo.set(z="cosine", n=1)
    assert demo.error is None and len(drawn) == 2 and drawn[1] is np.cos
    menu.index = 0
    assert drawn[2] is np.sin


def test_a_button_is_true_once_and_its_progress_is_sent():
    def draw(n, solve):
        return View([], str(sum(progress(range(n))) if solve else "waiting"))

    demo = Demo(draw, n=(0, 8), solve=ipywidgets.Button())
    messages = sent_by(demo)
    demo.controls["solve"].click()
    assert demo.view.text == "6" and [one["done"] for one in messages] == [0, 0.25, 0.5, 0.75, None]
    assert demo.set(n=5).text == "waiting"


@pytest.mark.parametrize("error, words", [(ZeroDivisionError, "ZeroDivision"), (KeyboardInterrupt, "loop")])
def test_an_error_shows_in_place_keeps_the_picture_and_clears(error, words):
    def draw(n):
        figure = graph()
        if n == 0:
            raise error
        return View(figure, f"At {n}")

    demo = Demo(draw, n=(0, 3))
    before = shown(demo)
    demo.set(n=0)
    assert words in demo.problem and shown(demo) == before and not plt.get_fignums()
    assert demo.set(n=2).text == "At 2" and not demo.problem


def test_a_figure_that_cannot_be_drawn_is_an_error_in_the_demo(published):
    demo = Demo(lambda: plt.subplots()[1].set_title(r"$\nonsense$").figure)
    messages = sent_by(demo)
    demo._ipython_display_()
    demo.answer({"hello": True})
    assert "nonsense" in published[0]["text/plain"] and "nonsense" in messages[0]["view"]["problem"]


def test_closing_frees_every_widget_and_picture():
    before = set(_instances)
    demo = Demo(lambda n, k: HILL * n, n=(1, 3), k=ipywidgets.Play(), photo=Upload("Photograph"))
    panel = weakref.ref(demo.view.panels[0])
    demo.close()
    gc.collect()
    assert set(_instances) == before and panel() is None


def test_pictures_travel_only_when_new():
    demo = Demo(lambda n: [HILL, Relief("Hill", HILL, light=np.array([0, n, 1]))], n=(0, 3))
    messages = sent_by(demo)
    demo.answer({"hello": True})
    demo.set(n=2)
    first, second = (message for message in messages if "view" in message)
    assert first["fresh"] == first["keys"] and len(second["buffers"]) == 1 < len(second["keys"])


def test_what_a_learner_enters_is_never_widget_state_or_a_still(published):
    def draw(photo, path):
        return View(HILL if photo is None else X, f"{path} {photo and photo.read()}")

    demo = Demo(draw, photo=Upload("Photograph"), path=PathBox("Path"))
    demo._ipython_display_()
    state = ipywidgets.Widget.get_manager_state()
    for start, piece in (0, b"abandoned"), (0, b"my "), (3, b"face"):
        demo.controls["photo"]._handle_custom_msg(
            {"name": "me", "start": start, "size": 7 + 9 * (piece[0] == 97)}, [piece]
        )
    demo.controls["path"]._handle_custom_msg({"text": ' "me.jpg" '}, [])
    demo._ipython_display_()
    assert demo.view.text == "me.jpg b'my face'"
    assert ipywidgets.Widget.get_manager_state() == state and published[:3] == published[3:]


def test_a_private_view_saves_neither_picture_nor_words(published):
    show(HILL, "A hill", "me.jpg", private=True)
    Demo(lambda: open("me.jpg"), private=True)._ipython_display_()  # noqa: SIM115
    assert "me.jpg" not in str(published) and "image/png" not in str(published)
    assert "did not work" in published[2]["text/plain"]


def test_a_caption_stays_text(published):
    show(HILL, 'A "line"', "<b>.jpg")
    assert "&lt;b&gt;.jpg" in published[1]["text/html"] and "A &quot;line&quot;" in published[1]["text/html"]


@given(st.floats(-1e6, 1e6), st.floats(2, 1e6))
def test_an_array_of_any_range_runs_from_black_to_white_and_gets_a_key(low, width):
    picture = Picture("", low + width * np.linspace(0, 1, 12).reshape(3, 4))
    levels = np.asarray(picture.pixels())[..., 0].ravel()
    assert picture.has_key and np.abs(levels - np.linspace(0, 255, 12)).max() <= 1


@pytest.mark.parametrize("ends", [(1, 1.2), (-0.02, 0.02), (0, 0.02), (0.5, 0.51), (0, 1.2), (-0.04, 1)])
def test_no_range_is_hidden(ends):
    picture = Picture("", np.array([ends]))
    assert picture.has_key and np.asarray(picture.pixels())[0, :, 0].tolist() == [0, 255]


def test_masked_and_transparent_pixels_show_the_ground():
    ground = Picture("", np.array([[np.nan, 1]])).pixels().getpixel((0, 0))
    for image in np.ma.masked_array([[7, 1, 0]], [[1, 0, 0]]), np.uint8([[[9, 9, 9, 0], [255] * 4]]):
        picture = Picture("", image).pixels()
        assert [picture.getpixel((x, 0)) for x in (0, 1)] == [ground, (255, 255, 255)]


def test_brightness_and_bytes_are_not_stretched_and_nan_is_not_a_grey():
    for image in np.array([[0.2, 0.4]]), np.array([[51, 102]], np.uint8):
        assert np.asarray(Picture("", image).pixels())[0, :, 0].tolist() == [51, 102]
    assert len(set(Picture("", np.array([[np.nan, 1]])).pixels().getpixel((0, 0)))) > 1


def test_a_mark_is_at_the_middle_of_its_pixel():
    picture = Picture("", np.zeros((4, 8)), marks=[Points([[6, 1]], "red", radius=3)]).draw((400, 200))
    assert np.allclose(np.argwhere(np.asarray(picture)[..., 0] > 128).mean(axis=0), [75, 325], atol=1)


@given(st.lists(st.tuples(st.integers(1, 30), st.integers(1, 30)), min_size=1, max_size=7))
def test_rows_hold_at_most_three_panels_and_fit_the_page(shapes):
    view = View([np.zeros(shape) for shape in shapes])
    assert len(view.panels) == len(shapes)
    assert all(len(row) <= 3 and sum(slot.width for slot in row) <= 1000 for row in view.rows)


def test_a_hill_of_unit_height_is_no_flat_card():
    box = Relief("Hill", HILL).layout.scene.aspectratio
    assert box.z > 0.3 * box.x


def test_a_still_follows_the_figures_camera_aspect_and_colours():
    """Through a 45° lens at a distance of 3, a unit square is 1 / (6 tan 22.5°) of the height."""
    square = go.Mesh3d(x=[0] * 4, y=[0, 1, 1, 0], z=[0, 0, 1, 1], i=[0, 0], j=[1, 2], k=[2, 3], color="red")
    dot = go.Scatter3d(x=[0], y=[0.9], z=[0.9], mode="markers", marker_color="blue")
    behind = go.Scatter3d(x=[-0.9, -0.9], y=[0.4, 0.6], z=[0.5, 0.5], mode="lines", line_color="lime")
    axes = {f"{name}axis": {"range": [-(name == "x"), 1], "visible": False} for name in "xyz"}
    camera = {"eye": {"x": 3, "y": 0, "z": 0}, "center": {"x": 0, "y": 0, "z": 0}}
    scene = axes | {"camera": camera, "aspectratio": {"x": 1, "y": 0.5, "z": 1}}
    red, green, blue = np.asarray(
        snapshot(go.Figure([square, dot, behind], {"scene": scene}), (400, 400)), int
    ).T
    side = 400 / (6 * np.tan(np.pi / 8))
    assert np.allclose(np.ptp(np.argwhere(red > green + 60), axis=0), [side / 2, side], atol=3)
    assert np.allclose(
        np.argwhere(blue > red + 100).mean(axis=0), [200 + 0.2 * side, 200 - 0.4 * side], atol=2
    )
    assert not (green > red + 60).any()


def test_a_relief_and_a_mesh_are_the_same_way_up_as_their_pictures():
    corner = np.zeros((41, 41), bool)
    corner[:12, :12] = True
    points, colours = [[-1, 1, 0], [-1, -1, 0], [1, 1, 0]], [[1, 0.6, 0], [0, 0, 0], [0, 0, 0]]
    for figure in (
        Relief("", 10 * HILL, marked=corner, degrees=0),
        Mesh("", points, [[0, 1, 2]], colours, degrees=0),
    ):
        red, _, blue = np.asarray(snapshot(figure, (200, 200)), int).T
        assert (np.argwhere(red > blue + 150).mean(axis=0) < 70).all()


def test_a_saved_still_is_close_to_the_picture_and_print_is_three_times_as_fine(tmp_path):
    demo = Demo(lambda: [Picture("Hill", HILL, "viridis"), Relief("Hill", HILL), graph()])
    picture = still(demo.view)
    png = compact(picture)
    assert len(png) < 70_000
    assert np.abs(np.asarray(Image.open(io.BytesIO(png)).convert("RGB"), int) - picture).mean() < 2
    demo.save(tmp_path / "hill.png")
    assert Image.open(tmp_path / "hill.png").width == 3000


def test_a_crashing_demo_fails_nbval_and_stills_reach_a_pdf(tmp_path):
    source = (
        "import numpy as np\nfrom mooney_teach.display import Demo\nDemo(lambda: np.eye(3 // {}), 'An eye')"
    )
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source.format(1))])
    execute(notebook, tmp_path)
    latex, resources = LatexExporter().from_notebook_node(notebook)
    assert [name for name in resources["outputs"] if name.endswith(".png") and name in latex]
    notebook.cells[0].source = source.format(0)
    nbformat.write(notebook, tmp_path / "crash.ipynb")
    command = [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", "crash.ipynb"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 1 and "1 failed" in run.stdout


def test_a_users_matplotlibrc_changes_nothing(tmp_path):
    (tmp_path / "matplotlibrc").write_text("text.usetex: True\ntext.color: white\nlines.marker: o")
    script = "from mooney_teach.display import Demo; Demo(lambda: {'$x$': [0, 1]}).save('theirs.png', 100)"
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
    assert np.array_equal(Image.open(tmp_path / "theirs.png"), still(View({"$x$": [0, 1]})))


def test_captions_read_as_english():
    assert (counted(1, "mode"), counted(2, "mode")) == ("1 mode", "2 modes")


def test_a_graph_is_the_same_with_remembered_margins_and_gets_new_ones_for_longer_numbers():
    def graph(top):
        figure, axes = plt.subplots()
        axes.plot([0, top])
        axes.set(ylabel="height", xlabel="place")
        axes.set_yticks([0, top], [0, top])
        return figure

    def drawn(top, margins):
        return np.asarray(draw_graph(graph(top), (500, 300), 1, margins), float)

    margins = {}
    first = drawn(1, margins)
    assert np.array_equal(drawn(1, margins), first) and len(margins) == 1
    assert np.array_equal(drawn(90_000, margins), drawn(90_000, {})) and len(margins) == 2
    plt.close("all")
