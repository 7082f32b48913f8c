"""The experiment in a real browser, offline, with real keys, clicks and touches."""

import html
from functools import cache
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from mooney_teach.classroom.experiment import analysis, make_experiment, page_of
from mooney_teach.classroom.experiment.model import pictures_of
from mooney_teach.classroom.experiment.page import TIMING
from mooney_teach.classroom.experiment.reading import read_file, read_folder
from tests import browsers
from tests.lab import chromium

expect.set_options(timeout=60_000)  # a busy machine is no fault of the page's
QUICK = {"fixation": 20, "mask": 150, "blank": 0, "feedback": 0, "study": 30, "deaf": 0}
PHONE = {"viewport": {"width": 320, "height": 560}, "has_touch": True, "is_mobile": True}
# After every frame, note what is on the canvas: a character for each 8th pixel, or "-" if it is clear.
# The page is told that frames come at HERTZ, so that a busy machine cannot drop any.
WATCH = """window.seen = [];
const realFrame = requestAnimationFrame;
let frame = 0;
window.requestAnimationFrame = (callback) => realFrame(() => {
    const { data } = document.querySelector("canvas").getContext("2d").getImageData(0, 0, 192, 192);
    let picture = "";
    for (let y = 0; y < 192; y += 8) for (let x = 0; x < 192; x += 8) {
        const at = 4 * (192 * y + x);
        picture += data[at + 3] ? Number(data[at] > 127) : "-";
    }
    seen.push(picture);
    callback((++frame * 1000) / HERTZ);
});"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


@cache
def short(design="faces"):
    """Two practice trials and eight others. `reveal` takes the stored pictures, for which grey will do."""
    experiment = make_experiment(heads=4, exposure=50)
    if design == "reveal":
        pictures = experiment.pictures
        pictures = pictures | {name.replace("face/", "grey/"): pictures[name] for name in pictures}
        with patch("mooney_teach.classroom.experiment.designs.synthetic_pictures", return_value=pictures):
            experiment = make_experiment(design, heads=2, exposure=50)
    for blocks in experiment.lists:
        blocks[0].trials[:] = [trial | {"exposure": 50} for trial in blocks[0].trials[:2]]
    return experiment


@pytest.fixture
def visit(browser, tmp_path, monkeypatch):
    """Open a short experiment from a file, and afterwards require that it fetched and threw nothing."""
    contexts, faults = [], []

    def open_page(design="faces", timing=QUICK, script="", sandbox=None, query="", consent="", **device):
        for name, value in timing.items():
            monkeypatch.setitem(TIMING, name, value)
        text = page_of(short(design), consent)
        if sandbox is not None:
            text = f'<input><iframe {sandbox} width=700 height=480 srcdoc="{html.escape(text)}"></iframe>'
        path = tmp_path / "experiment.html"
        path.write_text('<meta charset="utf-8">' * (sandbox is not None) + text, "utf-8")
        contexts.append(browser.new_context(offline=True, **device))
        page = contexts[-1].new_page()
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda sent: sent.url.startswith(("file:", "data:")) or faults.append(sent.url))
        page.add_init_script(script)
        page.goto(path.as_uri() + query)
        return page if sandbox is None else page.frames[1]

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def tab(page):
    return getattr(page, "page", page)


def words(page, pattern, unlike=None):
    """Wait for the page's words to match. Playwright's own waits poll too slowly for so many trials."""
    wait = """async ([pattern, unlike]) => {
        for (const end = Date.now() + 60000; Date.now() < end; ) {
            await new Promise((wake) => setTimeout(wake, 5));
            const text = document.body.innerText.trim();
            if (RegExp(pattern).test(text) && text !== unlike) return text;
        }
        throw Error(`the page still says: ${document.body.innerText}`);
    }"""
    return page.evaluate(wait, [pattern, unlike])


def answer(page, count, how):
    """Answer `count` trials, and pass any instructions on the way."""
    while count:
        if "Was there" in (before := words(page, "Was there a face|Go$")):
            how()
            words(page, "", unlike=before)
            count -= 1
        else:
            button(page, "Go").click()


def download(page, path):
    with tab(page).expect_download() as started:
        button(page, "Download my answers").click()
    started.value.save_as(path)
    return path


def fits(page):
    root = "document.documentElement"
    return page.evaluate(f"{root}.scrollWidth <= innerWidth && {root}.scrollHeight <= innerHeight")


def test_a_laptop_a_phone_and_a_notebook_pool_into_one_class(visit, tmp_path):
    folder = tmp_path / "answers"
    laptop = visit(query="?group=1")
    button(laptop, "Start").click()
    answer(laptop, 5, lambda: laptop.keyboard.press("f"))
    words(laptop, "Was there a face")
    laptop.reload()
    expect(laptop.get_by_text("You have answered 5 of 10")).to_be_visible()
    download(laptop, folder / "laptop, early.csv")
    button(laptop, "Continue").click()
    answer(laptop, 5, lambda: laptop.keyboard.press("Shift+F"))
    expect(laptop.get_by_role("cell", name="1 of 1")).to_have_count(8)
    row = laptop.get_by_role("row").filter(has_text="all upright")
    expect(row.get_by_role("cell")).to_have_text(["all upright", "2 of 4", "2 of 2", "2 of 2"])
    download(laptop, folder / "laptop.csv")

    phone = visit(query="?group=6", **PHONE)
    button(phone, "Start").tap()
    answer(phone, 9, lambda: phone.locator("#left").tap())
    assert fits(phone)
    answer(phone, 1, lambda: phone.locator("#left").tap())
    download(phone, folder / "phone.csv")
    assert fits(phone)

    notebook = visit(sandbox="")
    assert fits(notebook)
    button(notebook, "Start").click()
    answer(notebook, 9, lambda: notebook.page.keyboard.press("j"))
    assert fits(notebook)
    answer(notebook, 1, lambda: notebook.locator("#right").click())
    download(notebook, folder / "notebook.csv")
    assert fits(notebook)

    pool = read_folder(folder)
    trials = pool.trials
    assert trials["input"].value_counts().to_dict() == {"key": 15, "touch": 8, "mouse": 1}
    by_keys, by_touch = trials[trials["file"].str.startswith("laptop")], trials[trials["input"] == "touch"]
    assert by_keys["said_face"].all() and not by_touch["said_face"].any()  # group 6 has the hands swapped
    assert by_keys["showings"].tolist() == [1, 1, 1, 2, 1, 1, 1, 1] and "more than once" in str(pool)
    assert (trials["rt"] > trials["shown"]).all() and (trials["shown"] > 30).all()
    assert len(pictures_of(trials)) >= 16
    assert analysis.scores(trials)["d_prime"].tolist() == [0] * 12  # each always gave one answer


def test_each_picture_is_on_the_canvas_for_the_nearest_number_of_frames(visit, tmp_path):
    hertz, frames = 144, 7  # 48.6 ms is nearest to 50
    page = visit(script=WATCH.replace("HERTZ", str(hertz)), query="?group=2")
    button(page, "Start").click()
    answer(page, 7, lambda: page.keyboard.press("f"))  # more than the four upright ones
    button(page, "Pause").click()
    rows = read_file(download(page, tmp_path / "part.csv")).query("phase == 'test'")
    seen = page.evaluate("seen")
    assert set(rows["orientation"]) == {"upright", "inverted"} and set(rows["frames"]) == {frames}
    assert np.allclose(rows["shown"], 1000 * frames / hertz, atol=0.06)
    for picture in pictures_of(rows).values():
        wanted = "".join(map(str, picture[::8, ::8].ravel().astype(int)))
        assert seen.count(wanted) == frames
        assert (
            "-" in seen[seen.index(wanted) - 1] and "-" not in seen[seen.index(wanted) + frames]
        )  # cross, mask


def test_a_double_click_or_a_held_key_answers_only_the_picture_that_was_shown(visit, tmp_path):
    page = visit(timing={"feedback": 0})
    button(page, "Start").dblclick()
    button(page, "Go").dblclick()
    page.keyboard.down("j")  # before the first picture
    words(page, "Was there a face")
    page.keyboard.down("j")  # the keyboard repeats it
    page.keyboard.up("j")
    page.locator("#left").dblclick(delay=120)
    expect(page.locator("#progress")).to_have_text("2 of 10")
    words(page, "Was there a face")
    button(page, "Pause").click()
    assert pd.read_csv(download(page, tmp_path / "part.csv"))["input"].tolist() == ["mouse"]


def test_starting_again_asks_first_and_a_second_tab_follows_the_first(visit):
    page = visit()
    second = page.context.new_page()
    second.goto(page.url)
    button(page, "Start").click()
    answer(page, 1, lambda: page.keyboard.press("f"))
    # The first tab stores the run again as it shows its next picture, which would pause the second.
    second.evaluate("""async () => {
        for (const end = Date.now() + 60000; !(run?.rows.length && run.showings); ) {
            if (Date.now() > end) throw Error("the second tab did not follow");
            await new Promise((wake) => setTimeout(wake, 5));
        }
    }""")
    expect(second.get_by_text("You have answered 1 of 10")).to_be_visible()
    button(second, "Continue").click()  # the second takes over, and now the first must follow
    answer(second, 1, lambda: second.keyboard.press("f"))
    expect(page.get_by_text("You have answered 2 of 10")).to_be_visible()
    second.close()
    button(page, "Start again").click()
    expect(page.get_by_text("You have not downloaded them")).to_be_visible()
    button(page, "Keep them").click()
    page.reload()
    expect(page.get_by_text("You have answered 2 of 10")).to_be_visible()
    button(page, "Start again").click()
    button(page, "Erase them").click()
    page.reload()
    expect(button(page, "Start")).to_be_visible()


def test_reveal_runs_to_its_end_where_storage_is_forbidden(visit, tmp_path):
    page = visit("reveal", sandbox='sandbox="allow-scripts allow-downloads"')
    expect(page.get_by_text("will not store your answers")).to_be_visible()
    button(page, "Start").click()
    answer(page, 10, lambda: page.page.keyboard.press("f"))
    trials = read_folder(download(page, tmp_path / "answers/reveal.csv").parent).trials
    assert trials["phase"].tolist() == ["before"] * 4 + ["after"] * 4
    assert trials.groupby(["condition", "kind"]).size().tolist() == [1] * 8 and len(pictures_of(trials)) == 4


def test_pause_works_in_the_last_frame_before_a_picture(visit):
    page = visit()
    # The page stores that a picture is about to be shown, and only then waits for its first frame.
    page.evaluate("""() => {
        Storage.prototype.setItem = (key, run) => JSON.parse(run).showings && element("pause").click();
    }""")
    button(page, "Start").click()
    button(page, "Go").click()
    expect(page.get_by_text("You have answered 0 of 10")).to_be_visible()


def test_the_keys_work_on_any_keyboard(visit, tmp_path):
    page = visit(query="?group=1")
    keyboard = page.context.new_cdp_session(page)
    button(page, "Start").click()
    # Russian, Greek and Dvorak by the key's place, and then Dvorak's own F and J.
    for key, code in zip("аξufj", ["KeyF", "KeyJ", "KeyF", "KeyY", "KeyC"]):
        stroke = {"type": "keyDown", "key": key, "code": code}
        answer(page, 1, lambda stroke=stroke: keyboard.send("Input.dispatchKeyEvent", stroke))
    button(page, "Pause").click()
    responses = read_file(download(page, tmp_path / "part.csv"))["response"]
    assert responses.tolist() == ["yes", "no", "yes", "yes", "no"]


def test_nothing_starts_before_consent_and_a_code_stays_as_typed(visit, tmp_path):
    page = visit(consent="Zoë's <b>study</b> </script> costs $plan.\n\nAsk us.", query="?code=mar1")
    expect(page.locator("#words p")).to_have_text(["Zoë's <b>study</b> </script> costs $plan.", "Ask us."])
    button(page, "I do not agree").click()
    expect(page.get_by_text("Nothing has been recorded")).to_be_visible()
    assert page.evaluate("localStorage.getItem(storageKey)") is None
    button(page, "Go back").click()
    button(page, "I agree").click()
    expect(code := page.get_by_label("Participant code")).to_have_value("mar1")
    code.fill("=1,2")
    button(page, "Start").click()
    code.fill(" 007 ")  # the page is still there, since it refused the first
    button(page, "Start").click()
    answer(page, 1, lambda: page.keyboard.press("f"))
    button(page, "Pause").click()
    assert ",code-007," in download(page, tmp_path / "part.csv").read_text()
    assert read_file(tmp_path / "part.csv")["code"].item() == "007"

    link = page.url
    page.goto(link.replace("mar1", "apr2"))  # the next person at this computer
    expect(page.get_by_text("Before you begin")).to_be_visible()
    page.goto(link)
    expect(page.get_by_text("You have answered 1 of")).to_be_visible()


@pytest.mark.parametrize("engine", [browsers.firefox, browsers.webkit])
def test_other_engines_run_it_through_a_reload_to_the_download(engine, tmp_path, monkeypatch):
    for name, value in QUICK.items():
        monkeypatch.setitem(TIMING, name, value)
    (home := tmp_path / "home").mkdir()
    (tmp_path / "class.html").write_text(page_of(short()), "utf-8")
    with engine((tmp_path / "class.html").as_uri() + "?group=1&code=ada", home) as page:

        def wait_for(text):
            browsers.until(lambda: text in (page.evaluate("document.body?.innerText") or ""))

        page.click("Start")
        for number in range(10):
            if number in (0, 2):
                wait_for("Practice" if number == 0 else "The experiment")
                page.click("Go")
            if number == 5:
                page.evaluate("setTimeout(() => location.reload())")
                page.click("Continue")
            wait_for(f"{number + 1} of 10")
            wait_for("Was there a face")
            page.press("f") if number % 2 else page.click("No face (J)")
        wait_for("Thank you")
        page.click("Download my answers")
        file = browsers.until(lambda: next((f for f in home.rglob("*.csv") if f.stat().st_size), None))
    rows = read_file(file)
    assert list(zip(rows["response"], rows["input"])) == [("no", "mouse"), ("yes", "key")] * 5
    assert set(rows["code"]) == {"ada"} and (rows["rt"] > rows["shown"]).all() and (rows["shown"] > 30).all()
