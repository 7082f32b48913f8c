const PIECE = 1_000_000; // bytes

function renderUpload({ model, el }) {
  const label = el.appendChild(document.createElement("label"));
  const input = Object.assign(document.createElement("input"), { type: "file" });
  const status = document.createElement("span");
  label.append(`${model.get("description")} `, input, status);
  el.classList.add("mt-upload");
  let received = () => {};
  model.on("msg:custom", () => received());

  input.addEventListener("change", async () => {
    const [file] = input.files;
    if (!file) return;
    input.disabled = true;
    try {
      if (file.size > model.get("limit")) throw new Error(`it is over ${model.get("limit") / 1e6} MB`);
      for (let start = 0, last = false; !last; start += PIECE) {
        status.textContent = `${Math.round((100 * start) / (file.size || 1))}%`;
        const piece = await file.slice(start, start + PIECE).arrayBuffer();
        last = start + PIECE >= file.size;
        await new Promise((resolve) => {
          received = resolve;
          model.send({ name: file.name, start, last }, undefined, [piece]);
        });
      }
      status.textContent = "";
    } catch (error) {
      status.textContent = `Could not send ${file.name}: ${error.message}`;
    }
    input.disabled = false;
    input.value = ""; // so that the same file can be chosen again
  });
}

function listenForDownloads({ model }) {
  model.on("msg:custom", ({ name }, [data]) => {
    const href = URL.createObjectURL(new Blob([data]));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  });
}
