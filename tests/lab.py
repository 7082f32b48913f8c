"""Real JupyterLab, started by our own command, and a page that drives it."""

import json
import os
import secrets
import shutil
import socket
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlparse
from urllib.request import url2pathname

import psutil
import pytest
import requests
from playwright.sync_api import expect, sync_playwright

PROJECTOR = {"width": 1280, "height": 720}
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


def find_browser():
    names = (os.environ.get("MOONEY_BROWSER", ""), "chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium(*options):
    """Set MOONEY_REQUIRE_BROWSER=1 to fail, and not skip, where there is none."""
    if not find_browser():
        refuse = pytest.fail if os.environ.get("MOONEY_REQUIRE_BROWSER") else pytest.skip
        refuse("no Chromium on PATH; install one, or set MOONEY_BROWSER to its path")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_browser(), args=[*QUIET, *options])


def eventually(page, condition, what):
    for _ in range(150):
        if condition():
            return
        page.wait_for_timeout(150)
    pytest.fail(f"never happened: {what}")


def settle(demo):
    """Wait until a demo has had its answers, and its scenes are drawn."""
    demo.page.wait_for_timeout(150)
    expect(demo.locator("[aria-busy=true]")).to_have_count(0, timeout=90_000)
    return demo


def showing(demo):
    """Its words, its pictures and the figures in its scenes."""
    return demo.evaluate("""demo => demo.querySelector(".mt-text").textContent
        + [...demo.querySelectorAll("img, .mt-plot")].map(part => part.src ?? JSON.stringify(part.data))""")


def move_far(demo):
    """Send a demo's first slider to the end that it is farther from, and see the demo answer."""
    slider, before = demo.get_by_role("slider").first, showing(demo)
    share = slider.evaluate("""one => one.max ? one.value / one.max
        : (one.ariaValueNow - one.ariaValueMin) / (one.ariaValueMax - one.ariaValueMin)""")
    slider.press("End" if share < 0.5 else "Home")
    eventually(demo.page, lambda: showing(demo) != before, "an answer to the slider")
    settle(demo)
    return slider


def eyes(demo):
    """Where the camera of each of its scenes is."""
    return demo.locator(".mt-plot").evaluate_all(
        "plots => plots.map(plot => [...'xyz'].map(axis => plot.layout.scene.camera.eye[axis]))"
    )


def drag(page, element, right, down=0):
    element.hover()
    box = element.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.down()
    page.mouse.move(x + right, y + down, steps=4)
    page.mouse.up()


def first_screen(browser, path, screen):
    """Megabytes that a page loads before it is scrolled, with nothing cached and nothing compressed."""
    with browser.new_page(viewport=screen) as page:
        addresses = set()
        page.on("request", lambda request: addresses.add(urlparse(request.url)))
        page.goto(path.as_uri(), wait_until="networkidle")
    return sum(Path(url2pathname(one.path)).stat().st_size for one in addresses if one.scheme == "file") / 1e6


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@dataclass
class Server:
    url: str
    token: str
    folder: Path
    log: Path
    process: psutil.Popen

    def stop_kernels(self):
        sessions, token = f"{self.url}/api/sessions", {"token": self.token}
        for session in requests.get(sessions, token, timeout=60).json():
            requests.delete(f"{sessions}/{session['id']}", params=token, timeout=60)


def _leave_out_the_extras(config):
    """A learner has not installed nbgrader or nbdime, which take time and memory."""
    (config / "labconfig").mkdir(parents=True, exist_ok=True)
    in_lab = {"disabledExtensions": {"@jupyter/nbgrader": True, "nbdime-jupyterlab": True}}
    in_lab |= {"buildCheck": False}  # it starts Node, where there is one
    (config / "labconfig/page_config.json").write_text(json.dumps(in_lab))
    unhurried = {
        "@jupyterlab/docmanager-extension:plugin": {"autosave": False}
    }  # it races with a test's save
    (config / "labconfig/default_setting_overrides.json").write_text(json.dumps(unhurried))
    parts = "assignment_list", "course_list", "formgrader", "validate_assignment"
    in_server = dict.fromkeys(["nbdime", *(f"nbgrader.server_extensions.{part}" for part in parts)], False)
    (config / "jupyter_server_config.py").write_text(f"c.ServerApp.jpserver_extensions = {in_server}")


@contextmanager
def serve(home, *options):
    """Run `mooney-teach` with its lessons and all of Jupyter's settings under `home`."""
    port, token, log = free_port(), secrets.token_hex(8), home / "server.log"
    folders = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    settings = {name: str(home / name) for name in folders} | {"JUPYTER_TOKEN": token}
    _leave_out_the_extras(home / "JUPYTER_CONFIG_DIR")
    offline = ["--LabApp.extension_manager=readonly", "--JupyterNotebookApp.expose_app_in_browser=True"]
    command = [sys.executable, "-c", "from mooney_teach.cli import main; main()", str(home / "lessons")]
    command += [f"--port={port}", "--no-browser", "--expose-app-in-browser", *offline, *options]
    with log.open("w") as file:
        process = psutil.Popen(command, env=os.environ | settings, stdout=file, stderr=file)
    try:
        deadline = time.monotonic() + 90
        while not (f"{port}/lab" in log.read_text() and is_listening(port)):
            assert process.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.1)
        yield Server(f"http://localhost:{port}", token, home / "lessons", log, process)
    finally:
        process.terminate()
        process.wait(60)


class Notebook:
    """One lesson, open in a browser tab."""

    def __init__(self, browser, server, name, app="lab/tree", script="", **settings):
        self.page = page = browser.new_context(viewport=PROJECTOR, **settings).new_page()
        self.script_errors = []
        page.on("pageerror", lambda error: self.script_errors.append(error.stack or str(error)))
        page.set_default_timeout(60_000)
        page.add_init_script(script)
        self.demos, self.live = page.locator(".mt-demo"), page.locator(".mt-board:not([hidden])")
        self.open(server, name, app)

    @property
    def our_errors(self):
        """Those from our scripts or from plotly's, which the page loads as blobs and evaluates."""
        return [error for error in self.script_errors if "blob:" in error or "mooney" in error]

    def open(self, server, name, app="lab/tree"):
        self.page.goto(f"{server.url}/{app}/{name}?reset&token={server.token}")
        self.wait_until_idle()

    def command(self, name, **arguments):
        self.page.evaluate(
            "async ([n, a]) => { await jupyterapp.commands.execute(n, a); }", [name, arguments]
        )

    def wait_until_idle(self):
        kernel = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
        self.page.wait_for_function(f"{kernel}?.connectionStatus === 'connected'")
        self.evaluate("1")  # it answers only after all that was asked of it before

    def run_all(self):
        self.command("notebook:run-all-cells")
        self.wait_until_idle()

    def evaluate(self, expression):
        """The repr of an expression, in the lesson's kernel."""
        reply = self.page.evaluate(
            """async (value) => {
                const kernel = jupyterapp.shell.currentWidget.sessionContext.session.kernel;
                return (await kernel.requestExecute({code: "", user_expressions: {value}}).done).content;
            }""",
            expression,
        )
        return reply["user_expressions"]["value"]["data"]["text/plain"]

    def reveal(self, element):
        """Scroll to something, again and again if Run All is still scrolling elsewhere."""
        arrived = """async (element) => {
            element.scrollIntoView({block: "center"});
            const top = element.getBoundingClientRect().top;
            await new Promise((resolve) => setTimeout(resolve, 200));
            const still = Math.abs(element.getBoundingClientRect().top - top) < 1;
            return still && element.checkVisibility({contentVisibilityAuto: true});
        }"""
        eventually(self.page, lambda: element.evaluate(arrived), "scrolling to an element")
        return element

    def stop_kernels(self):
        self.page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")

    def close(self):
        self.stop_kernels()
        self.page.context.close()
