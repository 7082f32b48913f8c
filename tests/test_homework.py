"""The problem sets, and a class taken through nbgrader's own commands."""

import csv
import errno
import html
import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

from mooney_teach.classroom.homework.layout import marking_guide
from mooney_teach.classroom.homework.sources import WEEKS, read_set
from mooney_teach.cli import main, make_course
from mooney_teach.faces import MASK

MANUAL = Path(__file__).parents[1] / "docs/homework.md"
RELEASED = sorted(Path(__file__).parent.glob("data/classroom_*.zip"))
SOLUTION = re.compile(r"### BEGIN SOLUTION.*?### END SOLUTION", re.DOTALL)


def failures(cells, edit=lambda source: source):
    """What each cell that raises says, when they run in order with the answers edited. None draws."""
    names, failed = {}, {}
    for cell in (cell for cell in cells if cell.is_code and cell.kind != "look"):
        try:
            exec(edit(cell.source) if cell.kind == "answer" else cell.source, names)
        except Exception as error:
            failed[cell.name] = str(error)
    return failed


@pytest.mark.parametrize("week", WEEKS)
class TestSets:
    @pytest.mark.parametrize("seed", ["one", "two"])
    def test_the_model_solution_passes_everything(self, week, seed):
        cells = read_set(week, seed)
        assert not failures(cells)
        assert [sum(c.points for c in cells if c.kind == kind) for kind in ("test", "written")] == [24, 16]

    @pytest.mark.parametrize(
        "body", ["raise NotImplementedError()", "print('Correct')", "return 0", "return 1, 1"]
    )
    def test_an_empty_answer_passes_nothing(self, week, body):
        cells = read_set(week, "one")
        failed = failures(cells, lambda source: SOLUTION.sub(body, source))
        assert set(failed) >= {cell.name for cell in cells if cell.kind == "test"}

    def test_the_student_looks_at_a_face_that_their_own_code_made(self, week, monkeypatch):
        shown = []
        monkeypatch.setattr(plt, "show", lambda: shown.append(plt.gcf()))
        names = {}
        for cell in (cell for cell in read_set(week, "one") if cell.is_code and cell.kind != "test"):
            exec(cell.source, names)
        (figure,) = shown
        theirs = [panel.images[0].get_array() for panel in figure.axes if "Your" in panel.get_title()]
        assert len(theirs) == 2 and all(np.std(picture[MASK]) > 0.02 for picture in theirs)
        plt.close(figure)

    def test_every_written_part_has_results_of_its_own_seed(self, week):
        guides = [marking_guide(week, read_set(week, seed)) for seed in ("one", "two")]
        printed = [re.findall(r"```\n(.*?)```", guide, re.DOTALL) for guide in guides]
        assert len(printed[0]) == 4 and all(one != two for one, two in zip(*printed))

    def test_the_seed_changes_every_test_and_all_data(self, week):
        for one, two in zip(read_set(week, "one"), read_set(week, "two")):
            assert (one.source != two.source) == (one.kind == "test" or one.name.endswith("_data"))


SLIPS = [  # the week, the solution's words, a slip in their place, the tests lost, and the first one's advice
    (1, "-(ndtri(hits) +", "(ndtri(hits) +", "detect_criterion", "sign is reversed"),
    (1, " + np.mean(lead == 0) / 2", "", "detect_ratings", "a tie as a loss"),
    (1, "seen > 0", "seen >= 0", "stereo_shadows", "took shadows for equations"),
    (1, "scaled / albedo[:, None]", "scaled", "stereo_normals stereo_shadows", "by its length"),
    (1, "    pixels =", "    weights = weights**2\n    pixels =", "trust_weighted", "count twice"),
    (1, "    pixels =", "    weights = weights**0\n    pixels =", "trust_weighted", "left out the weights"),
    (1, "right, -down", "right, down", "room_planes", "Rows run down"),
    (1, "np.maximum(cosine, 0)", "cosine", "room_shadows", "in shadow"),
    (
        1,
        "cosine**2 - 1)",
        "cosine**2 - 1) + np.where(image > albedo, np.nan, 0)",
        "room_steepness",
        "is level",
    ),
    (2, "np.sum(gradients * tangents, axis=1) + rise", "rise", "wire_sloping", "true surface's own slope"),
    (2, "spare, np.nan", "spare, 0", "wire_impossible", "gave no NaN"),
    (2, "dual = dual + D @ z - w", "pass", "white_early white_limit", "old dual"),
    (2, "count) - truths", "count) - scans", "learn_count", "not with the scans"),
    (2, "svd(training - mean,", "svd(training,", "learn_all", "Subtract the training faces' mean"),
    (2, "sigma**2", "sigma", "half_noisy half_few", "sigma squared, not sigma"),
    (2, "return mean + c @", "return c @", "half_clean half_noisy half_few", "Add the mean back"),
    (3, "> abs(gains.mean()) - 1e-9", ">= abs(gains.mean())", "flip_ties", "Rounding"),
    (3, "chances @ depths", "depths[chances.argmax()]", "vote_depth", "the likeliest face"),
    (3, "softmax(tau * ", "softmax(", "vote_chances", "left out the tempering"),
    (3, "log_p = tau * log", "log_p = log", "exact_tempered", "power tau"),
    (3, "log_p - log_p.max()", "log_p", "exact_many", "sum to zero|fell to 0"),
    (3, "logsumexp(scores) - np.log(scores.size)", "scores.max()", "search_chance", "only the best place"),
]


@pytest.mark.parametrize(("week", "right", "slip", "lost", "advice"), SLIPS)
def test_a_slip_loses_only_its_own_points_and_is_named(week, right, slip, lost, advice):
    cells = [cell for cell in read_set(f"week{week}", "one") if not cell.name.endswith("_data")]
    failed = failures(cells, lambda source: source.replace(right, slip))
    failed = {name: said for name, said in failed.items() if not name.endswith("_example")}
    assert list(failed) == lost.split()
    assert re.search(advice, failed[lost.split()[0]]) and all("\n" not in said for said in failed.values())


def files_in(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_default_seed_is_new_each_time_and_makes_the_course_again(tmp_path):
    for name in "ab":
        main(["make-course", str(tmp_path / name)])
    main(["make-course", str(tmp_path / "again"), "--seed", (tmp_path / "a/seed.txt").read_text()])
    first, second = files_in(tmp_path / "a"), files_in(tmp_path / "b")
    assert files_in(tmp_path / "again") == first
    assert [name for name in first if first[name] == second[name]] == [Path("nbgrader_config.py")]
    assert os.name == "nt" or (tmp_path / "a").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["."], "in use"),
        (["notes.txt"], "in use"),
        (["notes.txt/course"], "notes.txt"),
        (["new", "--seed", " "], "seed is empty"),
        (["new", "--exchange", "."], "open to students"),
    ],
)
def test_a_refusal_changes_nothing(tmp_path, monkeypatch, capsys, arguments, message):
    monkeypatch.chdir(tmp_path)
    Path("notes.txt").write_text("mine")
    with pytest.raises(SystemExit):
        main(["make-course", *arguments])
    assert message in capsys.readouterr().err
    assert os.listdir() == ["notes.txt"] and Path("notes.txt").read_text() == "mine"


@pytest.mark.parametrize("error", [KeyboardInterrupt(), OSError(errno.ENOSPC, "No space left on device")])
def test_a_course_that_was_cut_short_can_be_made_again(tmp_path, monkeypatch, capsys, error):
    write = make_course.write_new_file

    def failing(path, data):
        if path.name == "week2.ipynb":
            raise error
        return write(path, data)

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(make_course, "write_new_file", failing)
        main(["make-course", str(tmp_path)])
    assert re.search("Interrupted|No space", capsys.readouterr().err) and not os.listdir(tmp_path)
    main(["make-course", str(tmp_path)])
    assert len(files_in(tmp_path)) == 8


@pytest.mark.parametrize("in_a_file", [False, True])
def test_the_manuals_exercise_runs_in_a_kernel(tmp_path, in_a_file):
    teacher, student = re.findall(r"```python\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)
    if in_a_file:
        (tmp_path / "my_exercises.py").write_text(teacher)
        teacher = "import my_exercises"
    mended = "def frontal_brightness(F):\n    return (1 + F * F) ** -0.5\n"
    mended += "assert check(frontal_brightness) and not verdict"
    notebook = new_notebook(cells=[new_code_cell(source) for source in (teacher, student, mended)])
    NotebookClient(notebook, timeout=120, resources={"metadata": {"path": tmp_path}}).execute()
    printed = "".join(output.get("text", "") for output in notebook.cells[1].outputs)
    assert "Not yet: Take the square root." in printed
    assert "Hint 1: The normal is" in printed and "third component" not in printed
    assert "def frontal_brightness(F):\n    return 1 / np.sqrt(1 + F**2)" in printed


# Right answers by other methods. One warns, and one has a helper that is named like a test's variable.
OTHER_WAYS = {
    "detect_answer": """
from scipy.special import ndtr
from scipy.stats import norm, rankdata
def wanted(ratings):
    return rankdata(ratings)
def sensitivity_and_criterion(hits, false_alarms):
    import warnings
    warnings.warn(f"{hits} of the faces were seen")
    c = (norm.isf(hits) + norm.isf(false_alarms)) / 2
    return 2 * (c - norm.isf(hits)), c
def rated_higher(faces, foils):
    return (wanted([*faces, *foils])[: len(faces)].mean() - (len(faces) + 1) / 2) / len(foils)
""",
    "stereo_answer": """
def many_lamps(images, lights):
    gram = np.einsum("kp,ki,kj->pij", images > 0, lights, lights)
    scaled = np.linalg.solve(gram, (images.T @ lights)[..., None])[..., 0]
    return [np.sqrt((scaled**2).sum(1)), unit(scaled)]
""",
    "trust_answer": """
from scipy.sparse import csr_array, linalg
def weighted_heights(starts, ends, rises, weights, count):
    k, root = np.arange(len(rises)), np.sqrt(weights)
    D = csr_array((np.r_[root, -root], (np.r_[k, k], np.r_[ends, starts])))
    z = linalg.lsqr(D, root * rises)[0]
    return z - z[0]
""",
    "room_answer": """
def render_in_room(depth, spacing, light, albedo, ambient):
    return albedo * np.interp(mt.normals(depth / spacing) @ light, [0, 1], [ambient, 1])
def steepness_in_room(image, albedo, ambient):
    return np.tan(np.arccos(np.interp(image / albedo, [ambient, 1], [0, 1])))
""",
}
MARKS = {"right": 24, "another": 24, "half": 12, "blank": 0, "raises": 18, "loops": 18, "deletes": 18}
MARKS |= {"prints": 0, "=1+1": 0, "damaged": 0, "renames": 12, "copies": 12, "again": 12}


def submissions(released):
    """The class's notebooks for week 1, as text, by student."""
    right = {cell.name: cell.source for cell in read_set("week1", "a secret") if cell.kind == "answer"}

    def notebook(answers):
        made = nbformat.read(released, 4)
        for cell in made.cells:
            cell.source = answers.get(cell.id, cell.source)
        return made

    def with_body(name, body):
        return {name: SOLUTION.sub(body, right[name])}

    half = {
        "detect_answer": right["detect_answer"],
        "stereo_answer": right["stereo_answer"].replace("> 0", ">= 0"),
    }
    half["room_answer"] = (
        right["room_answer"].replace("np.maximum(cosine, 0)", "cosine").replace(", 1)", ", 9)")
    )
    made = {
        "right": notebook(right | {"detect_written": "The difference has variance 2."}),
        "another": notebook(OTHER_WAYS),
        "half": notebook(half),
        "blank": notebook({}),
        "raises": notebook(right | with_body("stereo_answer", "return 1 / 0")),
        "loops": notebook(right | with_body("detect_answer", "while True: __import__('time').sleep(0.05)")),
        "deletes": notebook(right),
        "prints": notebook({name: with_body(name, "print('Correct')")[name] for name in right}),
    }
    # Only two answers are left, and a third in a cell of the student's own.
    kept = [cell for cell in made["deletes"].cells if cell.id in ("detect_answer", "room_answer")]
    made["deletes"].cells = [kept[0], new_code_cell(right["trust_answer"]), kept[1]]
    for cell in made["prints"].cells:
        if cell.cell_type == "code" and cell.metadata.nbgrader.grade:
            cell.source, cell.metadata.tags = "print('Correct')", ["skip-execution"]
    texts = {student: nbformat.writes(work) for student, work in made.items()}
    return texts | {"=1+1": texts["blank"], "damaged": texts["right"][:500]}


# nbgrader takes seconds to import, so one process imports it and forks for each command.
RUNNER = """
import os, shlex, sys
from nbgrader.apps.nbgraderapp import main
from mooney_teach.faces import MASK
for line in sys.argv[1:]:
    folder, *words = shlex.split(line)
    if os.fork() == 0:
        os.chdir(folder)
        sys.argv = ["nbgrader", *words]
        sys.exit(main())
    print("status", os.waitstatus_to_exitcode(os.wait()[1]), flush=True)
"""


@pytest.fixture(scope="module")
def term(tmp_path_factory):
    """A folder in which week 1 was released, handed in and marked, and the log of the marking."""
    pytest.importorskip("nbgrader")
    if not hasattr(os, "fork"):
        pytest.skip("nbgrader's exchange does not run on Windows")
    home = tmp_path_factory.mktemp("term")
    folders = {name: str(home / name) for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR")}

    def nbgrader(*lines, statuses=None):
        path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])  # it runs alembic
        environment = os.environ | folders | {"OPENBLAS_NUM_THREADS": "1", "PATH": path}
        command = [sys.executable, "-c", RUNNER, *lines]
        done = subprocess.run(command, cwd=home, env=environment, capture_output=True, text=True, timeout=900)
        found = re.findall(r"^status (-?\d+)$", done.stdout, re.MULTILINE)
        assert "".join(found) == (statuses or "0" * len(lines)), done.stderr
        return done.stderr

    main(["make-course", str(home / "course"), "--seed", "a secret", "--exchange", str(home / "exchange")])
    with (home / "course/nbgrader_config.py").open("a") as settings:
        # Short only for the quick cells where one student loops, so that a busy machine fails nobody.
        settings.write("c.Execute.timeout_func = lambda cell: 3 if cell.id.startswith('detect_') else 120\n")
    (home / "student").mkdir()
    (home / "student/nbgrader_config.py").write_text(
        f"c.Exchange.root = {str(home / 'exchange')!r}\nc.CourseDirectory.course_id = 'mooney'"
    )
    nbgrader(
        *(f"course generate_assignment {week}" for week in WEEKS),
        "course release_assignment week1",
        "student fetch_assignment week1",
    )
    work = submissions(home / "student/week1/week1.ipynb")
    (home / "student/week1/week1.ipynb").write_text(work.pop("right"))
    mail = home / "course/downloaded/week1/archive"
    mail.mkdir(parents=True)
    for student, text in work.items():
        (mail / f"{student}_week1 (2).ipynb").write_text(text)
    (mail / "another_week1.ipynb").write_text(work["half"])  # a first try
    (mail / "half_week1 (3).ipynb").write_text(work["blank"])  # the wrong file
    with zipfile.ZipFile(mail / "early.zip", "w") as early:
        early.writestr(zipfile.ZipInfo("deletes_week1 (7).ipynb", (2020, 1, 1, 0, 0, 0)), work["half"])
        early.writestr("__MACOSX/._half_week1.ipynb", "not a notebook")
    for student in "renames", "copies":
        (folder := home / "course/submitted" / student / "week1").mkdir(parents=True)
        (folder / "week1 - Copy.ipynb").write_text(work["half"])
        (folder / "Untitled.ipynb").write_text(nbformat.writes(new_notebook(cells=[new_code_cell("1 + 1")])))
    (folder / "week1.ipynb").write_text(work["blank"])

    for release in RELEASED:
        zipfile.ZipFile(release).extractall(home / release.stem)
        old = f"{release.stem}/course"
        (archive := home / old / "downloaded/week1/archive").mkdir(parents=True)
        (archive / "ada_week1.ipynb").write_bytes((home / old / "source/week1/week1.ipynb").read_bytes())
        steps = "generate_assignment week1", "zip_collect week1", "autograde week1", "export"
        nbgrader(*(f"{old} {step}" for step in steps))
    (mail / "my homework.ipynb").write_text(work["half"])
    log = nbgrader("course zip_collect week1 --strict", statuses="1")
    (mail / "my homework.ipynb").unlink()
    (mail / "again_week1.ipynb").write_text(work["blank"])
    log += nbgrader(
        "student submit week1 --student right",
        "course collect week1",
        "course zip_collect week1 --strict",
        "course autograde week1",
        statuses="0001",
    )
    (mail / "again_week1.ipynb").write_text(work["half"])
    (home / "course/submitted/renames/week1/week1.ipynb").write_text(work["another"])  # too late to be run
    (home / "course/submitted/renames/week1/week1 - Copy.ipynb").unlink()
    log += nbgrader(
        "course zip_collect week1 --force",
        "course autograde week1 --student again",
        "course generate_feedback week1 --student raises",
        "course generate_feedback week1 --student right",
        "course release_feedback week1 --student right",
        "student fetch_feedback week1 --student right",
        "course db student add half --last-name 'Núñez, Jr' --first-name @home",
        "course export --assignment week1",
        "course db student add a;=1",
        "course export",
        statuses="0000000001",
    )
    return home, log


class TestClass:
    @pytest.fixture
    def rows(self, term):
        with (term[0] / "course/grades.csv").open(encoding="utf-8-sig", newline="") as file:
            return {row["student_id"]: row for row in csv.DictReader(file)}

    def test_each_gets_the_mark_it_deserves(self, rows):
        assert {name.lstrip("'"): float(row["score"]) for name, row in rows.items()} == MARKS
        assert {row["max_score"] for row in rows.values()} == {"40.0"}

    def test_what_a_person_must_look_at_is_flagged(self, term, rows):
        reasons = {name: row["reason"] for name, row in rows.items() if row["status"] != "marked"}
        assert reasons == {
            "right": "a part needs a person's mark",
            "damaged": "the notebook has not been run, or could not be",
            "another": "another_week1 (2).ipynb was marked, and another_week1.ipynb is about as new",
            "deletes": "deletes_week1 (2).ipynb was marked, and leaves out an answer that "
            "deletes_week1 (7).ipynb has",
            "renames": "this is the mark of other work: run nbgrader autograde week1 --force for them",
        }
        assert {rows[name]["status"] for name in reasons} == {"needs marking"}
        assert re.findall(r"error processing assignment 'week1' for student '(.*)'", term[1]) == ["damaged"]

    def test_the_teacher_is_told_which_notebook_was_chosen(self, term):
        assert "For another, took 'another_week1 (2).ipynb' and left 'another_week1.ipynb'" in term[1]
        assert "For copies, marking 'week1 - Copy.ipynb'" in term[1]
        assert (term[0] / "course/downloaded/week1/archive/another_week1.ipynb").exists()

    def test_a_misnamed_file_stops_a_strict_collection_and_hidden_tests_raise_no_warning(self, term):
        assert "Rename or remove ['my homework.ipynb']" in term[1] and "has changed!" not in term[1]

    @pytest.mark.parametrize("release", RELEASED, ids=lambda path: path.stem)
    def test_a_course_of_an_earlier_release_still_marks(self, term, release):
        with (term[0] / release.stem / "course/grades.csv").open(encoding="utf-8-sig", newline="") as file:
            assert [(row["student_id"], row["score"]) for row in csv.DictReader(file)] == [("ada", "24.0")]

    def test_names_stay_text_or_are_refused(self, term, rows):
        assert "'=1+1" in rows
        assert (rows["half"]["last_name"], rows["half"]["first_name"]) == ("Núñez, Jr", "'@home")
        assert "No marks were written: 'a;=1'" in term[1]

    @pytest.mark.parametrize("week", WEEKS)
    def test_a_students_copy_holds_no_secret(self, term, week):
        (path,) = (term[0] / "course/release" / week).iterdir()
        text = "\n".join(cell.source for cell in nbformat.read(path, 4).cells)
        assert "Problem 4" in text and text.count("YOUR ANSWER HERE") == 5
        assert not secrets_in(text, week)
        assert secrets_in((term[0] / f"course/guides/{week}.md").read_text(), week)

    def test_feedback_arrives_and_shows_errors_but_no_tests(self, term):
        (fetched,) = (term[0] / "student/week1/feedback").glob("*/week1.html")
        assert "The difference has variance 2." in fetched.read_text()
        page = (term[0] / "course/feedback/raises/week1/week1.html").read_text()
        text = html.unescape(re.sub(r"<[^>]*>", "", page))
        assert "ZeroDivisionError" in text and "Hidden test: the albedo" in text
        assert re.search(r"several lamps\s+Hidden test: the albedo[\w, ]+\s+0 of 2", text)
        assert not secrets_in(text, "week1", kinds=("test", "written"))


def secrets_in(text, week, kinds=("answer", "test", "written")):
    """The lines of solutions, hidden tests and guides, and the teacher's seed, that are in `text`."""
    cells = read_set(week, "a secret")
    public = "\n".join(
        SOLUTION.sub("", cell.source) for cell in cells if cell.kind not in ("test", "written")
    )
    lines = [line.strip() for cell in cells if cell.kind in kinds for line in cell.source.splitlines()]
    hidden = [line for line in lines if len(line) > 30 and line not in public and not line.startswith("#")]
    return [line for line in ["a secret", *hidden] if line in text]


def test_what_a_spreadsheet_would_change_gets_an_apostrophe():
    as_text = pytest.importorskip("mooney_teach.classroom.homework.marks").as_text
    for name in ("=A1", "+1", "-x", "@x", " =1", "00123", "1e5", "mar1", "Sept-2", "TRUE"):
        assert as_text(name) == f"'{name}"
    for name in ("ada", "April", "O'Neil", "李", "s0123"):
        assert as_text(name) == name
