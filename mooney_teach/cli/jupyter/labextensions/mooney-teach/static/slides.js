// A JupyterLab extension that needs no build. It adds to jupyterlab-deck what a lecture needs: each cell's
// headline and notes, from its "mooney" metadata, and a labelled way out. It works before any cell has run.
(() => {
  const STYLE = new URL("slides.css", document.currentScript.src);
  const add = (parent, tag, properties) => parent.appendChild(Object.assign(document.createElement(tag), properties));
  const about = (cell) => cell?.model.getMetadata("mooney") ?? {};

  function activate(app) {
    add(document.head, "link", { rel: "stylesheet", href: STYLE });
    const bar = add(document.body, "div", { className: "mt-slide-bar" });
    const count = add(bar, "span");
    let notebook, notes, isAskedFor = false;
    const slides = () => notebook.widgets.filter((cell) => about(cell).headline);

    function showSlide() {
      const all = slides(), number = all.indexOf(notebook.activeCell);
      count.textContent = number < 0 ? "" : `${number + 1} / ${all.length}`;
      if (!notes || notes.closed || number < 0) return;
      notes.document.body.replaceChildren();
      add(notes.document.body, "h2", { textContent: `${number + 1}. ${about(all[number]).headline}` });
      add(notes.document.body, "p", { textContent: about(all[number]).notes ?? "" });
      add(notes.document.body, "em", { textContent: `Next: ${about(all[number + 1]).headline ?? "the end"}` });
    }

    function openNotes() {
      notes = window.open("", "mooney-notes", "width=560,height=420"); // for the screen that the room cannot see
      notes.document.title = "Speaker's notes";
      notes.document.body.style.font = "20px/1.4 sans-serif";
      showSlide();
    }

    const actions = {
      "Exit slides": () => app.commands.execute("deck:stop"),
      "Run all": async () => {
        const index = notebook.activeCellIndex;
        const running = app.commands.execute("notebook:run-all-cells");
        notebook.activeCellIndex = index;
        await running;
      },
      Notes: openNotes,
      Code: () => document.body.classList.toggle("mt-with-code"),
    };
    for (const [textContent, onclick] of Object.entries(actions)) {
      add(bar, "button", { textContent, onclick, onmousedown: (event) => event.preventDefault() }); // keep the focus
    }

    function changeOfMode() {
      notebook?.activeCellChanged.disconnect(showSlide);
      notebook?.removeClass("mt-slides");
      document.body.classList.remove("mt-presenting");
      if (document.body.dataset.jpDeckMode !== "presenting") return;
      // The deck remembers that it was on, and would start by itself at the next visit, with no menu.
      if (!isAskedFor) return setTimeout(() => app.commands.execute("deck:stop"), 1200);
      notebook = app.shell.currentWidget?.content?.activeCellChanged && app.shell.currentWidget.content;
      if (!notebook || !slides().length) return;
      document.body.classList.add("mt-presenting");
      notebook.addClass("mt-slides");
      for (const cell of slides()) cell.node.dataset.headline = about(cell).headline;
      const next = slides().find((cell) => notebook.widgets.indexOf(cell) >= notebook.activeCellIndex);
      notebook.activeCellIndex = notebook.widgets.indexOf(next ?? slides()[0]); // Run All ends past the last slide
      notebook.activeCellChanged.connect(showSlide);
      showSlide();
    }

    const CLICKER = {
      PageDown: { direction: "down", alternate: "forward" },
      PageUp: { direction: "up", alternate: "back" },
    };
    const isPresenting = () => document.body.classList.contains("mt-presenting");
    document.addEventListener("keydown", (event) => {
      if (!isPresenting() || !CLICKER[event.key]) return;
      event.preventDefault();
      event.stopPropagation(); // a slider would take these keys too
      app.commands.execute("deck:go", CLICKER[event.key]);
    }, true);
    // A click on a slider's track does not focus it, so Left and Right would go to the deck.
    document.addEventListener("click", ({ target }) => {
      if (isPresenting()) target.closest(".noUi-target")?.querySelector(".noUi-handle").focus();
    }, true);

    app.commands.commandExecuted.connect((_, { id }) => (isAskedFor ||= ["deck:start", "deck:toggle"].includes(id)));
    new MutationObserver(changeOfMode).observe(document.body, { attributeFilter: ["data-jp-deck-mode"] });
  }

  const plugin = { id: "mooney-teach:slides", autoStart: true, activate };
  const container = { init() {}, get: async () => () => ({ __esModule: true, default: plugin }) };
  (window._JUPYTERLAB ??= {})["mooney-teach"] = container;
})();
