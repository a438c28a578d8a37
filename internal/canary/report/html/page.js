// @ts-check
// The page reads fully without this script, which adds exact values on hover
// and focus, and a button that copies the draft.
"use strict";

// The words come with the page, in its language.
const { keys = "", copy = "", copied = "" } = document.body.dataset;

const readout = document.createElement("div");
readout.id = "readout";
readout.setAttribute("role", "status");
document.querySelector("main")?.append(readout);

const cursor = document.createElementNS("http://www.w3.org/2000/svg", "line");
cursor.setAttribute("class", "cursor");
cursor.setAttribute("y2", "100%");

function hide() {
  readout.replaceChildren();
  cursor.remove();
}

/** @type {(tag: string, text: string) => HTMLElement} */
const element = (tag, text) => Object.assign(document.createElement(tag), { textContent: text });

/** @param {SVGSVGElement} plot */
function addReadout(plot) {
  // A line for each place: its position, name, value and notes.
  const entries = (plot.dataset.values ?? "").split("\n").map((line) => line.split("\t"));
  let current = entries.length - 1;

  /** @param {number} index */
  function show(index) {
    current = Math.max(0, Math.min(index, entries.length - 1));
    const [x, name, value, ...notes] = entries[current];
    plot.after(readout);
    readout.replaceChildren(`${name}: `, element("b", value), ...notes.map((note) => element("small", ` · ${note}`)));
    cursor.setAttribute("x1", x);
    cursor.setAttribute("x2", x);
    plot.append(cursor);
  }

  /** @param {PointerEvent} event */
  function point(event) {
    const box = plot.getBoundingClientRect();
    const at = (100 * (event.clientX - box.left)) / box.width;
    const distances = entries.map(([x]) => Math.abs(parseFloat(x) - at));
    show(distances.indexOf(Math.min(...distances)));
  }

  plot.tabIndex = 0;
  plot.setAttribute("aria-label", `${plot.getAttribute("aria-label")} ${keys}`);
  plot.addEventListener("pointermove", point);
  plot.addEventListener("pointerdown", point);
  plot.addEventListener("pointerleave", (event) => event.pointerType === "touch" || hide());
  plot.addEventListener("focus", () => show(current));
  plot.addEventListener("blur", hide);
  plot.addEventListener("keydown", (event) => {
    const next = { ArrowLeft: current - 1, ArrowRight: current + 1, Home: 0, End: entries.length }[event.key];
    if (next === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    show(next);
  });
}

for (const plot of document.querySelectorAll("svg")) {
  if (plot.dataset.values) addReadout(plot);
}
addEventListener("keydown", (event) => event.key === "Escape" && hide());

// Older browsers ignore the style that unfolds details in print.
addEventListener("beforeprint", () => {
  const folded = [...document.querySelectorAll("details")].filter((details) => !details.open);
  for (const details of folded) details.open = true;
  addEventListener("afterprint", () => folded.forEach((details) => (details.open = false)), { once: true });
});

const draft = document.querySelector("#draft pre");
if (draft && navigator.clipboard) {
  const button = element("button", copy);
  let timer = 0;
  const confirm = () => {
    button.textContent = copied;
    clearTimeout(timer);
    timer = setTimeout(() => (button.textContent = copy), 2000);
  };
  button.setAttribute("aria-live", "polite");
  button.addEventListener("click", () => navigator.clipboard.writeText(draft.textContent ?? "").then(
    confirm,
    () => getSelection()?.selectAllChildren(draft),
  ));
  draft.after(button);
}
