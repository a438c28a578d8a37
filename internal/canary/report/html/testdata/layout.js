// @ts-check
// Evaluates to a list of what is wrong with the layout of the open page.
(() => {
  /** @type {string[]} */
  const faults = [];
  const { scrollWidth, clientWidth } = document.documentElement;
  if (scrollWidth > clientWidth) faults.push(`it scrolls sideways: ${scrollWidth} pixels in ${clientWidth}`);

  for (const chart of document.querySelectorAll(".chart > svg, .strip > svg")) {
    const labels = [...chart.querySelectorAll("text")]
      .filter((text) => (text.textContent ?? "").length > 1)
      .map((text) => ({ text: text.textContent, box: text.getBoundingClientRect() }))
      .filter(({ box }) => box.width > 0);
    labels.forEach(({ text, box }, i) => {
      if (box.height < 11) faults.push(`"${text}" is only ${box.height} pixels high`);
      if (box.left < 0 || box.right > clientWidth) faults.push(`"${text}" is cut off`);
      // A text's box is a little taller than its letters.
      const other = labels.slice(0, i).find(({ box: b }) =>
        b.left < box.right && box.left < b.right && b.top + 3 < box.bottom && box.top + 3 < b.bottom);
      if (other) faults.push(`"${text}" overlaps "${other.text}"`);
    });
  }
  return faults;
})();
