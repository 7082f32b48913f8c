// Joins each demo in the book to its recording, in place of a kernel.

const STATIC = new URL(".", document.currentScript.src);
const loading = new Map(), arrivals = new Map();
window.mooneyLoaded = (key, value) => arrivals.set(key, value);

function once(key, start) {
  if (!loading.has(key)) {
    loading.set(key, start());
    loading.get(key).catch(() => loading.delete(key)); // so that the next move tries again
  }
  return loading.get(key);
}

function run(path) {
  return once(path, () => new Promise((onload, onerror) => add(document.head, "script", { src: new URL(path, STATIC), onload, onerror })));
}

async function load(key) {
  await run(`recordings/${key}.js`);
  return arrivals.get(key);
}

function loadBlob(key) {
  return once(key, async () => {
    const bytes = Uint8Array.from(atob(await load(key)), (letter) => letter.charCodeAt(0));
    return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).arrayBuffer();
  });
}

// Plotly is larger than all the rest of a page, so it waits until the reader is at a scene and has stirred.
const stirred = new Promise((done) => {
  for (const kind of ["scroll", "pointermove", "pointerdown", "keydown"]) addEventListener(kind, done, { once: true });
});
const plotly = () => stirred.then(() => run("plotly.js")).then(() => window.Plotly);

async function replay(still, name) {
  const { controls, views, note, hasScene } = await load(name);
  if (hasScene && !hasWebGL()) return void add(still, "p", { className: "mt-note", textContent: "This browser has no WebGL, so this is a still picture." });
  const demo = still.insertAdjacentElement("afterend", document.createElement("div"));
  demo.className = "mt-demo tex2jax_ignore mathjax_ignore";
  const row = add(demo, "div", { className: "mt-controls" });
  const panels = mountPanels(demo, { plotly });
  const inputs = controls.map((control) => addControl(row, control, choose, () => panels.root.ariaBusy === "true"));
  let wanted;

  // Every combination of the controls' settings is recorded.
  function choose() {
    show(views.find(({ positions }) => positions.every((position, at) => position === inputs[at].read())));
  }

  async function show(chosen) {
    wanted = chosen;
    chosen.positions.forEach((position, at) => inputs[at].show(position));
    panels.root.ariaBusy = true;
    try {
      const { view, keys } = await load(chosen.key);
      const blobs = new Map(await Promise.all(keys.map(async (key) => [key, await loadBlob(key)])));
      if (view.rows.flat().some((panel) => panel.kind === "scene")) await plotly();
      if (chosen !== wanted) return;
      panels.show(view, blobs);
      still.hidden = true;
    } catch {
      panels.problem.textContent = "That view could not be loaded.";
    }
    panels.root.ariaBusy = false;
  }

  panels.note.textContent = note;
  show(views[0]);
}

// Act on each element once, when the reader comes near it.
function whenNear(elements, act) {
  const observer = new IntersectionObserver(
    (entries) => {
      for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
        observer.unobserve(target);
        act(target);
      }
    },
    { rootMargin: "300px" },
  );
  elements.forEach((element) => observer.observe(element));
}

// Whatever scrolls sideways must be reachable from the keyboard.
function markScrollers() {
  for (const part of document.querySelectorAll("article :is(pre, dt, dd, .math, .math-wrapper, mjx-container, .output, .table-wrapper)")) {
    if (part.scrollWidth > part.clientWidth) part.tabIndex = 0;
  }
}

document.addEventListener("DOMContentLoaded", () => {
  for (const caption of document.querySelectorAll(".caption[role=heading]")) caption.ariaLevel = 2; // Sphinx omits it
  whenNear(document.querySelectorAll("[class*='mt-still-']"), (still) => {
    replay(still, [...still.classList].find((name) => name.startsWith("mt-still-")));
  });
});
window.addEventListener("load", async () => {
  await window.MathJax?.startup.promise;
  markScrollers();
});
