const CONFIG = { displayModeBar: false, scrollZoom: false }; // the wheel scrolls the lesson
const ROOMY = 760; // pixels; in a narrower scene the surfaces shrink to fit

function loadPlotly(bytes) {
  return (window.mooneyPlotly ??= new Promise((resolve, onerror) => {
    const src = URL.createObjectURL(new Blob([bytes], { type: "text/javascript" }));
    const onload = () => resolve(window.Plotly);
    document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror }));
  }));
}

function withArrays(trace) {
  const entries = Object.entries(trace).map(([name, value]) => {
    if (!(value instanceof DataView)) return [name, value];
    const bytes = value.buffer.slice(value.byteOffset, value.byteOffset + value.byteLength);
    return [name, "ijk".includes(name) ? new Int32Array(bytes) : new Float32Array(bytes)];
  });
  return Object.fromEntries(entries);
}

async function render({ model, el }) {
  const Plotly = await loadPlotly(model.get("library"));
  el.classList.add("mt-scene");
  const plot = el.appendChild(document.createElement("div"));
  plot.setAttribute("role", "img");
  plot.setAttribute("aria-label", model.get("alt"));
  let camera, frame, visible = false;

  // Only a scene in view holds a WebGL context, so that many lessons can be open at once.
  function draw() {
    if (!visible) return Plotly.purge(plot);
    const { data, layout } = model.get("figure");
    const fitted = { ...structuredClone(layout), width: el.clientWidth, height: el.clientHeight };
    const { aspectratio } = fitted.scene;
    const shrink = Math.min(1, (4.2 * el.clientWidth) / ROOMY / aspectratio.x);
    for (const axis of "xyz") aspectratio[axis] *= shrink;
    fitted.scene.camera = { ...fitted.scene.camera, ...camera };
    const isNew = !plot.data;
    Plotly.react(plot, data.map(withArrays), fitted, CONFIG);
    if (!isNew) return;
    for (const name of ["plotly_relayout", "plotly_relayouting"]) {
      plot.on(name, (change) => (camera = change["scene.camera"] ?? camera));
    }
  }
  function drawSoon() {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(draw);
  }

  const inView = new IntersectionObserver((entries) => {
    visible = entries.at(-1).isIntersecting;
    drawSoon();
  });
  const resized = new ResizeObserver(drawSoon);
  [inView, resized].forEach((observer) => observer.observe(el));
  model.on("change:figure", drawSoon);
  return () => {
    [inView, resized].forEach((observer) => observer.disconnect());
    cancelAnimationFrame(frame);
    Plotly.purge(plot);
  };
}

export default { render };
