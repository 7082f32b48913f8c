"""A scene as plotly draws it in Chromium, beside the still that our own code draws."""

import base64
import io

import numpy as np
import plotly.graph_objects as go
from PIL import Image
from plotly.offline import get_plotlyjs

from mooney_teach.display import View
from mooney_teach.display.board import PANELS_SCRIPT, browser_files
from mooney_teach.display.packing import pack

ALIKE = 25  # lines and shading differ by up to 20, and an unlit surface by over 50
SHOW = """async ([rows, parts, width, height]) => {
    const bytes = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0)).buffer;
    window.panels?.remove();
    window.panels = mountPanels(document.body, { plotly: () => Plotly });
    const blobs = new Map(Object.entries(parts).map(([key, text]) => [key, bytes(text)]));
    panels.show({ rows, alt: "", text: "", problem: "" }, blobs);
    document.querySelector(".mt-frame").style.cssText = `width: ${width}px; height: ${height}px`;
}"""


def scene_page(browser):
    """A page that can show panels, with no Jupyter."""
    page = browser.new_page(viewport={"width": 1100, "height": 700})
    page.add_style_tag(content=browser_files("demo.css") + ".mt-save { display: none }")
    page.add_script_tag(content=get_plotlyjs())
    page.add_script_tag(content=PANELS_SCRIPT)
    return page


def scene_slots(view):
    return [slot for row in view.rows for slot in row if isinstance(slot.panel, go.Figure)]


def live_and_still(page, slot):
    """Two pictures (h, w, 3) of one size."""
    rows, blobs = pack(View(slot.panel), {})
    parts = {key: base64.b64encode(blob).decode() for key, blob in blobs.items()}
    page.evaluate(SHOW, [rows, parts, slot.width, slot.height])
    page.wait_for_selector(".mt-frame[aria-busy=false] canvas")
    live, still = Image.open(io.BytesIO(page.locator(".mt-frame").screenshot())), slot.draw()
    return np.asarray(live.convert("RGB").resize(still.size)), np.asarray(still)


def mismatch(live, still):
    """The mean difference in colour, out of 255, over the small tiles in which either shows something."""
    live, still = (np.asarray(Image.fromarray(one).reduce(16), float) for one in (live, still))
    return np.abs(live - still)[np.minimum(live, still).min(axis=-1) < 225].mean()
