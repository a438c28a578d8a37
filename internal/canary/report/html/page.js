// @ts-check
// The page reads fully without this script, which adds exact values on hover
// and focus, and a button that copies the draft. Comments have a line to
// themselves: the renderer drops such lines.
// After a change, run the package's tests with -update, to renew policy.txt.
"use strict";

// The words come with the page, in its language.
const { locale = "en", keys = "", copy = "", copied = "" } = document.body.dataset;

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

/** @type {(from: string, days: number) => string} */
const dayAfter = (from, days) => new Date(Date.parse(from) + days * 864e5)
  .toLocaleDateString(locale, { weekday: "short", day: "numeric", month: "short", year: "numeric", timeZone: "UTC" });

/** @param {SVGSVGElement} plot */
function addReadout(plot) {
  const { values = "", from = "", sample = "" } = plot.dataset;
  const entries = values.split("\n");
  const slots = [...entries.keys()].filter((slot) => entries[slot]);
  if (slots.length === 0) return;
  let current = slots.length - 1;

  /** @param {number} index */
  function show(index) {
    current = Math.max(0, Math.min(index, slots.length - 1));
    const slot = slots[current];
    const [value, n, ...notes] = entries[slot].split("\t");
    if (from) notes.unshift(dayAfter(from, slot));
    if (n) notes.splice(1, 0, `${sample}: ${n}`);
    const [name, ...rest] = notes.map((note) => element("small", note));
    readout.replaceChildren(name, element("b", value), ...rest);

    const fraction = (slot + 0.5) / entries.length;
    cursor.setAttribute("x1", `${fraction * 100}%`);
    cursor.setAttribute("x2", `${fraction * 100}%`);
    plot.append(cursor);

    // It is measured at the left edge, where nothing makes it wrap.
    readout.style.left = "0";
    const box = plot.getBoundingClientRect();
    const x = box.left + fraction * box.width;
    const fits = x + 12 + readout.offsetWidth < document.documentElement.clientWidth;
    readout.style.left = `${fits ? x + 10 : Math.max(4, x - 10 - readout.offsetWidth)}px`;
    readout.style.top = `${Math.max(4, box.top)}px`;
  }

  /** @param {PointerEvent} event */
  function point(event) {
    const box = plot.getBoundingClientRect();
    const at = ((event.clientX - box.left) / box.width) * entries.length - 0.5;
    const distances = slots.map((slot) => Math.abs(slot - at));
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
    const next = { ArrowLeft: current - 1, ArrowRight: current + 1, Home: 0, End: slots.length }[event.key];
    if (next === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    show(next);
  });
  // Focus can scroll the chart into view, and the readout has to follow it.
  addEventListener("scroll", () => {
    if (cursor.parentNode !== plot) return;
    const box = plot.getBoundingClientRect();
    if (box.bottom > 0 && box.top < innerHeight) show(current);
    else hide();
  }, { passive: true });
}

for (const plot of document.querySelectorAll("svg")) addReadout(plot);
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
