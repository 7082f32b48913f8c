const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

function add(parent, tag, className = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { className }));
}

// Clicks place a point. So does Enter, at a ring that the arrow keys move.
function makeClickable(frame, model) {
  const ring = add(frame, "div", "mt-ring");
  const clamp = (share) => Math.min(1, Math.max(0, share));
  let x = 0.5, y = 0.5;
  const moveTo = (newX, newY) => {
    [x, y] = [clamp(newX), clamp(newY)];
    Object.assign(ring.style, { left: `${100 * x}%`, top: `${100 * y}%` });
  };
  frame.tabIndex = 0;
  frame.classList.add("mt-clickable");
  frame.setAttribute("role", "application");
  frame.setAttribute("aria-label", "Click to place a point, or move the ring with the arrow keys and press Enter");
  frame.dataset.lmSuppressShortcuts = "true"; // keeps JupyterLab from taking these keys
  frame.addEventListener("mousedown", (event) => event.stopPropagation()); // or the focus
  frame.addEventListener("click", (event) => {
    const box = frame.getBoundingClientRect();
    moveTo((event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height);
    model.send({ x, y });
  });
  frame.addEventListener("keydown", (event) => {
    const step = event.shiftKey ? 0.05 : 0.005;
    if (event.key in ARROWS) moveTo(x + step * ARROWS[event.key][0], y + step * ARROWS[event.key][1]);
    else if (event.key === "Enter") model.send({ x, y });
    else return;
    event.preventDefault();
    event.stopPropagation();
  });
}

function render({ model, el }) {
  el.classList.add("mt-board");
  const row = add(el, "div", "mt-pictures");
  const bar = add(el, "progress", "mt-progress");
  const problem = add(el, "div", "mt-problem");
  const text = add(el, "div", "mt-text");
  problem.setAttribute("role", "alert");
  text.setAttribute("role", "status");
  const release = (figure) => URL.revokeObjectURL(figure.querySelector("img").src);

  function showPictures() {
    const pictures = model.get("pictures");
    row.style.setProperty("--count", pictures.length);
    while (row.children.length > pictures.length) release(row.removeChild(row.lastChild));
    pictures.forEach(({ title, alt, png, aspect }, index) => {
      if (!row.children[index]) {
        const figure = add(row, "figure");
        add(figure, "figcaption");
        const frame = add(figure, "div", "mt-frame");
        add(frame, "img").draggable = false;
        if (index === 0 && model.get("clickable")) makeClickable(frame, model);
      }
      const figure = row.children[index];
      release(figure);
      figure.style.setProperty("--aspect", aspect);
      figure.firstChild.textContent = title;
      const src = URL.createObjectURL(new Blob([png], { type: "image/png" }));
      const image = Object.assign(figure.querySelector("img"), { alt, src });
      image.getAnimations().forEach((animation) => animation.cancel());
      if (index === 0 && model.get("flash")) {
        // A dark pause first, in which the new picture decodes and the eye returns from the button.
        const [pause, flash] = [400, model.get("flash")];
        const frames = { opacity: [0, 1, 0], offset: [0, pause / (pause + flash), 1], easing: "step-end" };
        image.animate(frames, { duration: pause + flash, fill: "forwards" });
      }
    });
  }

  function showText() {
    text.textContent = model.get("text");
    problem.textContent = model.get("problem");
    bar.hidden = model.get("done") === null;
    bar.value = model.get("done") ?? 0;
  }

  model.on("change:pictures", showPictures);
  for (const name of ["text", "problem", "done"]) model.on(`change:${name}`, showText);
  showPictures();
  showText();
  return () => [...row.children].forEach(release);
}

export default { render };
