// Plotly's scenes. One turntable moves all the cameras of a demo, so they turn in step and outlast a redraw.

const TYPES = {
  f8: Float64Array, f4: Float32Array, i4: Int32Array, u4: Uint32Array,
  i2: Int16Array, u2: Uint16Array, i1: Int8Array, u1: Uint8Array,
};
const MOST_SCENES = 9; // a page loses WebGL contexts past 16, and the notebook may hold other plots
const STEEPEST = Math.PI / 2 - 0.001;
const VIEWS = { Front: [0, 0], Side: [Math.PI / 2, 0], Top: [0, STEEPEST] };
const CONFIG = { displayModeBar: false, scrollZoom: false, plotGlPixelRatio: 2 };
const shared = (window.mooneyShared ??= { scenes: new Set(), downloads: new Set() }); // by every demo on the page

function hasWebGL() {
  if (shared.hasWebGL === undefined) {
    const context = document.createElement("canvas").getContext("webgl");
    context?.getExtension("WEBGL_lose_context")?.loseContext();
    shared.hasWebGL = Boolean(context);
  }
  return shared.hasWebGL;
}

// A figure with its arrays put back.
function unpacked(part, blobs) {
  if (Array.isArray(part)) return part.map((one) => unpacked(one, blobs));
  if (!part || typeof part !== "object") return part;
  if (!part.blob) return Object.fromEntries(Object.entries(part).map(([name, one]) => [name, unpacked(one, blobs)]));
  const numbers = new TYPES[part.dtype](blobs.get(part.blob));
  const [rows, columns] = (part.shape ?? "").split(",").map(Number);
  if (!columns) return numbers;
  return Array.from({ length: rows }, (_, row) => Array.from(numbers.subarray(row * columns, (row + 1) * columns)));
}

function makeTurntable() {
  const table = { scenes: new Set(), view: null, turn: 0, tip: 0, zoom: 1 };
  table.set = (change) => {
    Object.assign(table, change);
    table.tip = Math.max(-Math.PI, Math.min(Math.PI, table.tip));
    table.zoom = Math.max(0.3, Math.min(6, table.zoom));
    table.scenes.forEach((scene) => scene.draw());
  };
  table.move = (right, down) => table.set({ turn: table.turn - right / 120, tip: table.tip + down / 120 });
  return table;
}

// The camera and the box of a scene, as the turntable has moved them from where the figure put them.
function aimed(own, usual, table) {
  const part = (name, ...start) => [..."xyz"].map((axis, at) => own.camera?.[name]?.[axis] ?? usual.camera?.[name]?.[axis] ?? start[at]);
  const [eye, up, centre] = [part("eye", 1.25, 1.25, 1.25), part("up", 0, 0, 1), part("center", 0, 0, 0)];
  const [x, y, z] = eye.map((value, at) => value - centre[at]);
  const isUpright = Math.abs(up[1]) > Math.abs(up[2]); // y is up, as for a face
  const [front, height] = isUpright ? [z, y] : [-y, z];
  const [turn, tip] = table.view ?? [Math.atan2(x, front), Math.atan2(height, Math.hypot(x, front))];
  const [round, above] = [turn + table.turn, Math.max(-STEEPEST, Math.min(STEEPEST, tip + table.tip))];
  const [right, near, high] = [Math.sin(round) * Math.cos(above), Math.cos(round) * Math.cos(above), Math.sin(above)];
  const isFlat = own.camera?.projection?.type === "orthographic"; // then distance changes nothing, and the box must grow
  const reach = Math.hypot(x, y, z) * (isFlat ? 4 : 1 / table.zoom);
  const named = (values) => Object.fromEntries(values.map((value, at) => ["xyz"[at], value]));
  const way = isUpright ? [right, high, near] : [right, -near, high];
  const camera = { ...own.camera, eye: named(way.map((value, at) => centre[at] + reach * value)), up: named(up), center: named(centre) };
  const box = own.aspectratio;
  return isFlat && box ? { camera, aspectratio: named([box.x, box.y, box.z].map((side) => side * table.zoom)) } : { camera };
}

function addTurning(frame, table) {
  Object.assign(frame, { tabIndex: 0, role: "application" });
  let last;
  frame.onpointerdown = (event) => {
    if (event.target.closest("button")) return;
    frame.setPointerCapture(event.pointerId);
    last = event;
  };
  frame.onpointermove = (event) => {
    if (!frame.hasPointerCapture(event.pointerId) || !event.isPrimary) return;
    table.move(event.clientX - last.clientX, event.clientY - last.clientY);
    last = event;
  };
  frame.onkeydown = (event) => {
    if (!(event.key in ARROWS)) return;
    table.move(...ARROWS[event.key].map((step) => 15 * step));
    consume(event);
  };
  // Plotly would keep a finger or a wheel from scrolling the page. The wheel zooms once the scene is clicked.
  for (const kind of ["touchstart", "touchmove", "touchend"]) frame.addEventListener(kind, (event) => event.stopPropagation(), true);
  const zoom = (event) => {
    event.stopPropagation();
    if (!event.ctrlKey && document.activeElement !== frame) return;
    event.preventDefault();
    table.set({ zoom: table.zoom * Math.exp(-Math.sign(event.deltaY) / 12) });
  };
  frame.addEventListener("wheel", zoom, { capture: true, passive: false });
}

function addViewButtons(parent, table) {
  const button = (textContent, change, ariaLabel = `${textContent} view`) =>
    add(parent, "button", { textContent, ariaLabel, onclick: () => table.set(change()) });
  for (const [name, view] of Object.entries(VIEWS)) button(name, () => ({ view, turn: 0, tip: 0 }));
  button("Reset", () => ({ view: null, turn: 0, tip: 0, zoom: 1 }));
  button("−", () => ({ zoom: table.zoom / 1.25 }), "Zoom out");
  button("+", () => ({ zoom: table.zoom * 1.25 }), "Zoom in");
}

function makeScene(frame, link, table) {
  const plot = add(frame, "div", { className: "mt-plot" });
  let panel, blobs, drawn, isDrawing, isStale, is3d;
  const scene = { isNear: false, draw, release };

  function release() {
    const contexts = [...plot.querySelectorAll("canvas")].map((canvas) => canvas.getContext("webgl"));
    if (drawn) shared.Plotly.purge(plot);
    contexts.forEach((context) => context?.getExtension("WEBGL_lose_context")?.loseContext());
    shared.scenes.delete(scene);
    drawn = null;
  }

  async function update() {
    const Plotly = (shared.Plotly ??= await link.plotly());
    if (!scene.isNear) return;
    const { layout, data } = panel.figure, [width, height] = [frame.clientWidth, frame.clientHeight];
    const names = new Set(data.filter(isSolid).map((trace) => trace.scene ?? "scene"));
    const aims = [...names].map((name) => [name, aimed(layout[name] ?? {}, layout.template?.layout?.scene ?? {}, table)]);
    const content = JSON.stringify([panel.figure, width, height, aims.map(([, aim]) => aim.aspectratio)]);
    if (content === drawn) return Plotly.relayout(plot, Object.fromEntries(aims.map(([name, aim]) => [`${name}.camera`, aim.camera])));

    shared.scenes.add(scene);
    for (const other of shared.scenes) if (shared.scenes.size > MOST_SCENES && !other.isNear) other.release();
    const figure = unpacked(panel.figure, blobs), edge = names.size ? 0 : 45;
    // A mesh that plotly reuses would keep its colour scale, and darken the paint that replaces it.
    figure.data.forEach((trace, at) => (trace.uid = `${trace.intensity ? "scaled" : "plain"}${at}`));
    for (const [name, aim] of aims) figure.layout[name] = { ...figure.layout[name], ...aim, dragmode: false };
    const margin = { l: edge, r: edge, t: edge, b: edge, ...layout.margin };
    await Plotly.react(plot, figure.data, { ...figure.layout, title: { text: "" }, margin, width, height }, CONFIG);
    drawn = content;
    plot.querySelector("canvas")?.addEventListener("webglcontextlost", lost);
  }

  function lost(event) {
    if (plot.contains(event.target)) release(); // it is drawn again at the next move
  }

  // Changes that come while plotly is busy are drawn together.
  async function draw() {
    isStale = true;
    if (isDrawing || !panel || !scene.isNear) return;
    isDrawing = frame.ariaBusy = true;
    try {
      while (isStale) {
        isStale = false;
        await update();
        await new Promise(requestAnimationFrame);
      }
    } finally {
      isDrawing = frame.ariaBusy = false;
    }
  }

  async function save() {
    const figure = { data: plot.data, layout: plot.layout, config: { plotGlPixelRatio: 4 } };
    const size = { width: 600, height: (600 * frame.clientHeight) / frame.clientWidth, scale: 4 };
    saveFile(`${panel.title || "scene"}.png`, await shared.Plotly.toImage(figure, size));
  }

  add(frame, "button", { className: "mt-save", textContent: "PNG", ariaLabel: "Save as PNG", onclick: save });
  const sight = new IntersectionObserver((entries) => {
    scene.isNear = entries.at(-1).isIntersecting;
    draw();
  });
  const size = new ResizeObserver(draw);
  sight.observe(frame);
  size.observe(frame);
  table.scenes.add(scene);
  const show = (next, nextBlobs, alt) => {
    [panel, blobs] = [next, nextBlobs];
    if (!is3d && (is3d = panel.figure.data.some(isSolid))) addTurning(frame, table);
    frame.ariaLabel = `${alt} Drag it, or use the arrow keys, to turn it.`;
    draw();
  };
  show.remove = () => {
    scene.isNear = false;
    [sight, size].forEach((observer) => observer.disconnect());
    table.scenes.delete(scene);
    release();
  };
  return show;
}

function isSolid(trace) {
  return ["surface", "mesh3d", "scatter3d", "cone", "streamtube", "isosurface", "volume"].includes(trace.type);
}
