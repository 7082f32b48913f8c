"use strict";
// Runs the plan that page.py wrote into the page. All words go in as text, and never as markup.

const element = (id) => document.getElementById(id);
const plan = JSON.parse(element("plan").textContent);
const canvas = element("canvas");
const pen = canvas.getContext("2d");
const images = {};
const pick = (count) => crypto.getRandomValues(new Uint32Array(1))[0] % count;

// When another tab takes the run over, this one begins a new visit, and the old visit's waits never end.
let visit = 0;
function wait(start) {
  const mine = visit;
  return new Promise((resolve) => start((value) => mine === visit && resolve(value)));
}
const sleep = (milliseconds) => wait((wake) => setTimeout(wake, milliseconds));
const nextFrame = () => wait((wake) => requestAnimationFrame(wake));

// ---- One participant's run, which is stored after every step ----

let run = null;
const linkedCode = (new URLSearchParams(location.search).get("code") ?? "").trim();
// On a shared computer, each code's link has a run of its own.
const storageKey = linkedCode ? `${plan.key} ${linkedCode.toLowerCase()}` : plan.key;

function withStorage(action) {
  try {
    action();
  } catch {
    element("warning").hidden = false;
    onbeforeunload = (event) => run?.rows.length && !run.downloaded ? event.preventDefault() : undefined;
  }
}

const save = () => withStorage(() => localStorage.setItem(storageKey, JSON.stringify(run)));

function shuffled(things) {
  const left = [...things];
  return things.map(() => left.splice(pick(left.length), 1)[0]);
}

function newRun(code) {
  const groups = 2 * plan.lists.length; // each list, with "face" under each hand
  const asked = Number(new URLSearchParams(location.search).get("group"));
  const group = Number.isInteger(asked) && asked >= 1 && asked <= groups ? asked : 1 + pick(groups);
  const steps = plan.lists[(group - 1) % plan.lists.length].flatMap((block) => [
    { heading: block.heading, words: block.words },
    ...shuffled(block.trials),
  ]);
  const letters = Array.from({ length: 10 }, () => "bcdfghjkmnpqrstvwxz"[pick(19)]).join("");
  const answers = group <= plan.lists.length ? ["yes", "no"] : ["no", "yes"]; // left, right
  return { participant: `p-${letters}`, code, group, answers, steps, position: 0, showings: 0, rows: [] };
}

const trialCount = () => run.steps.filter((step) => step.stimulus && step.phase !== "study").length;

function download() {
  // No value needs quotes: pictures.py encodes the names of a teacher's files, and a code is checked.
  const lines = [plan.columns, ...run.rows.map((row) => plan.columns.map((name) => row[name]))];
  const file = new Blob(lines.map((line) => `${line.join(",")}\r\n`), { type: "text/csv" });
  const link = { href: URL.createObjectURL(file), download: `mooney-${run.participant}.csv` };
  const anchor = Object.assign(add(document.body, "a"), link);
  anchor.click();
  anchor.remove();
  run.downloaded = true;
  save();
}

// ---- Screens of words ----

function add(parent, tag, text = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { textContent: text }));
}

// Resolves to the label of the button that was pressed.
async function ask(heading, paragraphs, labels, { table = [], code = false } = {}) {
  element("coding").hidden = !code;
  element("trial").hidden = true;
  element("screen").hidden = false;
  element("heading").textContent = heading;
  for (const id of ["words", "scores", "buttons"]) element(id).replaceChildren();
  for (const text of paragraphs) add(element("words"), "p", text);
  table.forEach((cells, number) => {
    const row = add(element("scores"), "tr");
    for (const text of cells) add(row, number ? "td" : "th", text);
  });
  const buttons = labels.map((label) => Object.assign(add(element("buttons"), "button", label), { disabled: true }));
  await sleep(plan.timing.deaf); // so that the second half of a double click presses nothing
  for (const button of buttons) button.disabled = false;
  // Never take the keys from a notebook, or from someone who is typing a code.
  if (document.hasFocus() && document.activeElement !== element("code")) buttons[0].focus({ preventScroll: true });
  return wait((resolve) => {
    for (const button of buttons) {
      button.onclick = () => (!code || element("code").reportValidity()) && resolve(button.textContent);
    }
  });
}

function scoreTable() {
  const rows = run.rows.filter((row) => row.phase !== "practice");
  const tally = (some, counts) => `${some.filter(counts).length}\u00a0of\u00a0${some.length}`;
  const yeses = (some, kind) => tally(some.filter((row) => row.kind === kind), (row) => row.response === "yes");
  const line = (name, some) => [name, tally(some, (row) => row.correct), yeses(some, "face"), yeses(some, "scrambled")];
  const body = plan.conditions.map((name) => line(name, rows.filter((row) => row.condition === name)));
  if (plan.conditions[0].includes("lit from")) {
    const all = (way) => line(`all ${way}`, rows.filter((row) => row.orientation === way));
    body.unshift(all("upright"), all("inverted"));
  }
  return [["Pictures", "Right answers", "Faces found", "False alarms"], ...body];
}

// ---- Trials ----

function draw(name, inverted = false) {
  const side = (canvas.width = canvas.height = plan.size); // setting the size also clears it
  if (inverted) pen.setTransform(-1, 0, 0, -1, side, side);
  if (name) pen.drawImage(images[name], 0, 0, side, side);
}

function drawCross() {
  draw(null);
  pen.fillStyle = "#fff";
  pen.fillRect(plan.size * 0.46, plan.size * 0.495, plan.size * 0.08, plan.size * 0.01);
  pen.fillRect(plan.size * 0.495, plan.size * 0.46, plan.size * 0.01, plan.size * 0.08);
}

// Wait from the frame at `onset` for the frame nearest to `duration` later, at any refresh rate.
async function hold(onset, duration) {
  for (let frames = 1; ; frames++) {
    const elapsed = (await nextFrame()) - onset;
    if (elapsed + elapsed / frames / 2 >= duration) return { elapsed, frames };
  }
}

let listener = null; // set only while a picture that has been shown awaits its answer
let paused = false;

function respond(side, input, event) {
  listener?.({ response: run.answers[side], input, time: event.timeStamp });
}

function listen(onset) {
  if (paused) return null; // pressed in the last frame before the picture
  return wait((resolve) => {
    listener = (answer) => {
      if (answer && answer.time <= onset) return; // pressed before the picture, and delivered late
      listener = null;
      resolve(answer);
    };
  });
}

async function trial(step) {
  const inverted = step.orientation === "inverted";
  drawCross();
  await hold(await nextFrame(), plan.timing.fixation);
  if (paused) return;
  run.showings += 1; // so that a picture which is seen again after a reload is marked
  save();

  const onset = await nextFrame();
  draw(step.image, inverted);
  const answered = listen(onset);
  const shown = await hold(onset, step.exposure);
  draw(`mask ${pick(plan.masks)}`);
  await hold(onset + shown.elapsed, plan.timing.mask);
  draw(null);
  if (listener) element("prompt").textContent = "Was there a face?";
  const answer = await answered;
  if (!answer) return;

  const correct = (answer.response === "yes") === (step.kind === "face");
  run.rows.push({
    ...plan.constants, ...step, ...answer,
    participant: run.participant, code: run.code, group: run.group, showings: run.showings,
    trial_index: run.rows.length, trials: trialCount(), correct: Number(correct),
    rt: Math.round(answer.time - onset), shown: shown.elapsed.toFixed(1), frames: shown.frames,
  });
  advance();
  element("prompt").textContent = "";
  if (step.phase === "practice") {
    draw(step.image, inverted);
    const truth = step.kind !== "face" ? "scrambled" : inverted ? "a face, upside down" : "a face";
    element("prompt").textContent = `${correct ? "Right" : "Wrong"}: this is ${truth}.`;
    await sleep(plan.timing.feedback);
    draw(null);
  }
  await sleep(plan.timing.blank);
}

async function study(step) {
  element("prompt").textContent = "Just look.";
  for (const name of [step.image, step.grey, step.image, null]) {
    if (paused) return;
    const onset = await nextFrame();
    draw(name);
    await hold(onset, name ? plan.timing.study : plan.timing.blank);
  }
  advance();
}

function advance() {
  Object.assign(run, { position: run.position + 1, showings: 0, downloaded: false });
  save();
}

async function play() {
  const [left, right] = run.answers.map((answer) => (answer === "yes" ? "Face" : "No face"));
  element("left").textContent = `${left} (F)`;
  element("right").textContent = `${right} (J)`;
  const keys = `Press F for “${left}” and J for “${right}”, or use the two buttons.`;
  for (paused = false; !paused && run.position < run.steps.length; ) {
    const step = run.steps[run.position];
    if (step.heading) {
      await ask(step.heading, [step.words, ...(run.steps[run.position + 1].grey ? [] : [keys])], ["Go"]);
      advance();
      continue;
    }
    element("screen").hidden = true;
    element("trial").hidden = false;
    if (document.hasFocus()) element("trial").focus({ preventScroll: true });
    element("prompt").textContent = "";
    element("progress").textContent = step.grey ? "" : `${run.rows.length + 1} of ${trialCount()}`;
    await (step.grey ? study(step) : trial(step));
  }
}

// ---- The whole visit ----

async function menu() {
  const finished = run.position === run.steps.length;
  const options = ["Download my answers", "Start again"];
  const id = `Your random id is ${run.participant}.`;
  const choice = finished
    ? await ask("Thank you", [`${id} A false alarm is a scrambled picture that you called a face.`], options, { table: scoreTable() })
    : await ask("Paused", [`You have answered ${run.rows.length} of ${trialCount()}. ${id}`], ["Continue", ...options]);
  if (choice === "Continue") await play();
  if (choice === "Download my answers") download();
  if (choice === "Start again") {
    const words = `This erases your ${run.rows.length} answers from this browser. You have ${run.downloaded ? "" : "not "}downloaded them.`;
    if ((await ask("Start again?", [words], ["Keep them", "Erase them"])) === "Erase them") {
      run = null;
      save();
    }
  }
}

async function welcome() {
  if (plan.consent.length) {
    while ((await ask("Before you begin", plan.consent, ["I do not agree", "I agree"])) !== "I agree") {
      await ask("Thank you", ["Nothing has been recorded. You can close this page."], ["Go back"]);
    }
  }
  element("code").value = linkedCode;
  await ask("Face or no face?", plan.welcome, ["Start"], { code: true });
  const code = element("code").value.trim();
  run = newRun(code && `code-${code}`); // so that no spreadsheet takes it for a number, a date or a formula
  await play();
}

async function resume() {
  visit += 1;
  listener = null;
  for (;;) await (run ? menu() : welcome());
}

async function main() {
  for (const [name, src] of Object.entries(plan.images)) images[name] = Object.assign(new Image(), { src });
  await Promise.all(Object.values(images).map((image) => new Promise((loaded) => (image.onload = loaded))));
  // A second tab follows the first, so that it cannot write an older run over a newer one.
  addEventListener("storage", (event) => {
    if (event.key !== storageKey) return;
    run = JSON.parse(event.newValue);
    resume();
  });
  withStorage(() => {
    run = JSON.parse(localStorage.getItem(storageKey));
    localStorage.setItem("mooney-experiment", "storage works");
  });
  resume();
}

["left", "right"].forEach((id, side) => {
  element(id).onpointerdown = (event) => event.button === 0 && respond(side, event.pointerType, event);
});
element("pause").onclick = () => {
  paused = true;
  listener?.(null);
};
addEventListener("keydown", (event) => {
  // By the letter, or else by the key's place, since a Greek or Russian keyboard has no F or J.
  const side = { f: 0, j: 1 }[event.key?.toLowerCase()] ?? { KeyF: 0, KeyJ: 1 }[event.code];
  if (side >= 0 && !(event.repeat || event.ctrlKey || event.metaKey || event.altKey)) respond(side, "key", event);
});
main();
