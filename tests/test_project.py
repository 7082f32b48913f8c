"""The conventions that hold the course together."""

import re
import subprocess
import sys
import tomllib

import nbformat
import pytest
from lecture import assemble, groundwork

from tests.course import LECTURE, LESSONS, PRIMERS, PROJECTS, ROOT, about, cells


def read(name):
    return (ROOT / name).read_text(encoding="utf-8")


def prose(lesson):
    return "\n".join(cell.source for cell in nbformat.read(lesson, 4).cells if cell.cell_type == "markdown")


def bundles(cell, kind):
    return [output for output in cell.outputs if kind in output.get("data", {})]


def code(lesson):
    return "\n".join(cell.source for cell in cells(lesson))


@pytest.mark.parametrize("path", LESSONS + PRIMERS + PROJECTS, ids=lambda path: path.stem)
def test_a_notebook_is_saved_for_readers_without_a_kernel(path):
    assert path.stat().st_size < 1e6 and not re.search(r'"application/vnd.jupyter.widget\S*":', read(path))
    for cell in cells(path):
        printed = "".join(output.get("text", "") for output in cell.outputs)
        assert cell.execution_count and len(cell.source.splitlines()) <= 30, cell.source
        assert "Warning" not in printed and not re.search(r"False$", printed, re.MULTILINE)
        assert not [
            words for words in bundles(cell, "text/plain") if "did not work" in words.data["text/plain"]
        ]
        assert not bundles(cell, "application/vnd.plotly.v1+json"), "a bare figure has no still: use show"
        for picture in bundles(cell, "image/png"):
            assert len(picture.metadata.get("image/png", {}).get("alt", "")) > 20, (
                f"no alt text: {cell.source}"
            )
    assert all(bundles(cell, "image/png") for cell in cells(path, "demo"))
    for link in re.findall(r"\]\(([^)#]+)", prose(path)):
        assert (path.parent / link).exists() and link.endswith(".ipynb"), link  # a learner has only these


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_a_lesson_has_its_closing_parts_and_cites_only_the_bibliography(lesson):
    assert all(
        f"## {part}" in prose(lesson) for part in ("Summary", "Pencil problems", "Where this lives today")
    )
    entries = re.findall(r"^- (.*?\(\d{4})\)", prose(ROOT / "notebooks/bibliography.ipynb"), re.MULTILINE)
    for name, year in re.findall(r"([A-Z][\w-]+)(?: and others)?(?:, | \()((?:19|20)\d\d)\b", prose(lesson)):
        assert any(name in entry and entry.endswith(year) for entry in entries), (name, year)


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_a_lesson_chains_its_steps_sets_a_challenge_and_declares_its_controls(lesson):
    tags = [tag for cell in nbformat.read(lesson, 4).cells for tag in cell.metadata.get("tags", [])]
    assert "chain" in tags and "challenge" in tags and tags.count("thumbnail") == 1
    assert "ipywidgets" in code(lesson)


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_a_lesson_has_a_short_deck(lesson):
    every = nbformat.read(lesson, 4).cells
    slides = [cell for cell in every if "headline" in about(cell)]
    assert 5 <= len(slides) <= 10
    assert slides == [cell for cell in every if cell.metadata.slideshow.slide_type != "skip"]
    for cell in slides:
        assert len(about(cell).headline) <= 60 and about(cell).notes, about(cell)
        if cell.cell_type == "code":
            assert bundles(cell, "image/png"), f"{about(cell).headline} has no picture"
        else:
            assert len(re.sub(r"\$+[^$]+\$+", "x", cell.source).split()) <= 45, cell.source


def test_the_lecture_is_the_lessons_own_cells_and_fits_ninety_minutes():
    saved = nbformat.read(LECTURE, 4).cells
    assert [cell.source for cell in saved] == [cell.source for cell in assemble(LESSONS).cells], "refresh it"
    slides = [cell for cell in saved if cell.metadata.slideshow.slide_type != "skip"]
    assert 30 <= len(slides) <= 38 and all(about(cell).headline and about(cell).notes for cell in slides)
    assert all(bundles(cell, "image/png") for cell in slides if cell.cell_type == "code")
    assert "This runs" not in read(LECTURE)


def test_the_lecture_takes_only_the_statements_that_a_slide_needs():
    sources = [
        "import a, b\nslow = a.solve()\nx = slow",
        "x = [b]\nx.append(1)\nprint(x)",
        "show(lambda slow: x + slow)",
    ]
    every = [*map(nbformat.v4.new_code_cell, sources)]
    assert list(groundwork(every, every[2:]).values()) == [["import a, b"], ["x = [b]", "x.append(1)"]]


def test_most_demos_are_written_in_their_cell():
    demos = [cell.source for lesson in LESSONS for cell in cells(lesson, "demo")]
    in_sight = [source for source in demos if "Demo(" in source and re.search(r"\b(def|lambda) ", source)]
    assert len(in_sight) >= 2 / 3 * len(demos)


def test_the_course_is_built_on_the_libraries_that_it_teaches():
    project = tomllib.loads(read("pyproject.toml"))["project"]
    required = {line.partition(">")[0] for line in project["dependencies"]}
    assert {"jupyterlab", "ipywidgets", "numpy", "scipy", "matplotlib", "plotly"} <= required
    assert "nbval" in project["optional-dependencies"]["test"]
    for package, least in {"ipywidgets": 14, "numpy": 12, "matplotlib": 8, "plotly": 3, "scipy": 3}.items():
        users = [one for one in LESSONS if re.search(rf"^(import|from) {package}\b", code(one), re.MULTILINE)]
        assert len(users) >= least, package


# Each part of the package may import only those to its left. The display stands aside.
ORDER = "support surfaces pictures faces ambiguity topdown heads methods threshold studio classroom cli"
ASIDE = {"display": "support surfaces pictures", "exercises": "support display"}


def test_imports_run_one_way():
    parts = ORDER.split()
    allowed = {part: parts[:at] for at, part in enumerate(parts)} | {k: v.split() for k, v in ASIDE.items()}
    allowed["course"] = [*parts[:-1], *ASIDE]
    for path in ROOT.glob("mooney_teach/**/*.py"):
        first, *rest = path.relative_to(ROOT / "mooney_teach").with_suffix("").parts
        outward = rf"^\s*from \.{{{len(rest) + 1}}}(\w+)"
        used = set(re.findall(outward, read(path), re.MULTILINE)) - {first}
        assert first == "__init__" or used <= set(allowed[first]), path


@pytest.mark.parametrize("path", LESSONS + PRIMERS + PROJECTS, ids=lambda path: path.stem)
def test_a_notebook_imports_only_its_own_module_and_a_few_documented_ones(path):
    own = rf"mooney_teach\.course(\.lesson{path.name[:2]})?"
    modules = set(re.findall(r"^(?:from|import) (mooney_teach[\w.]*)", code(path), re.MULTILINE))
    others = {name for name in modules if not re.fullmatch(own, name)}
    documented = set(re.findall(r"module:: (mooney_teach[\w.]*)", read("docs/reference.md")))
    assert len(others) <= 5 and others <= documented


def test_no_two_exercises_share_a_name():
    stubs = [cell.source for path in LESSONS + PRIMERS + PROJECTS for cell in cells(path, "exercise")]
    assert len({stub.partition("(")[0] for stub in stubs}) == len(stubs)


def test_each_lesson_leads_to_the_next_and_every_equation_is_tagged_once():
    for lesson, following in zip(LESSONS, LESSONS[1:]):
        assert f"]({following.name})" in prose(lesson)
    tags = re.findall(r"\\tag\{(\d+)\}", "".join(map(prose, LESSONS)))
    assert list(map(int, tags)) == list(range(1, 22))


def test_the_maths_imports_no_widgets_or_plotting():
    script = "import sys, mooney_teach.studio, mooney_teach.topdown.experiments; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert "scipy" in loaded and not loaded & {"ipywidgets", "IPython", "matplotlib", "plotly", "torch"}


def test_conda_binder_and_the_constraints_cover_the_dependencies():
    assert "--constraint constraints.txt" in read("binder/postBuild")
    conda = read("environment.yml").replace("matplotlib-base", "matplotlib")
    project = tomllib.loads(read("pyproject.toml"))["project"]
    for requirement in [*project["dependencies"], "nbval", "pytest"]:
        assert f"- {requirement}\n" in conda
    extras = [line for name in ("test", "teach", "book") for line in project["optional-dependencies"][name]]
    pinned = set(re.findall(r"^([\w-]+)==", read("constraints.txt"), re.MULTILINE))
    assert {line.partition(">")[0] for line in project["dependencies"] + extras} <= pinned
    assert "scikit-fmm" not in extras  # most platforms have no wheel of it


def test_the_tools_and_benchmarks_import():
    """Most are too slow to run here. Three need PyTorch or scikit-fmm, which the tests do not install."""
    tools = [
        path.stem for path in ROOT.glob("tools/*.py") if path.stem not in ("train_heads", "fit_confidence")
    ]
    benchmarks = [
        f"benchmarks.{path.stem}" for path in ROOT.glob("benchmarks/*.py") if path.stem != "solvers"
    ]
    script = f"import sys; sys.path.append('tools'); import {', '.join(tools + benchmarks)}"
    script += "; assert not {'torch', 'skfmm'} & set(sys.modules)"  # also where they happen to be installed
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=True)
