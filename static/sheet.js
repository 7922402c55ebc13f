// Work through a sheet of pairs by keyboard, and say on its button what it will do.

const sheet = document.querySelector("form.sheet");
const boxes = [...(sheet?.querySelectorAll("[name=right]") ?? [])];
const STEPS = { ArrowDown: 1, ArrowUp: -1, j: 1, k: -1 };

function showCounts() {
  const ticked = boxes.filter((box) => box.checked).length;
  sheet.querySelector("[data-ticked]").textContent = ticked;
  sheet.querySelector("[data-unticked]").textContent = boxes.length - ticked;
}

function onKey(event) {
  const place = boxes.indexOf(event.target);
  if (place < 0 || event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  if (key === "Enter") {
    // Only the last line saves, and a held key does nothing, so that no sheet is accepted unseen.
    if (!event.repeat) boxes[place + 1] ? boxes[place + 1].focus() : sheet.requestSubmit();
  } else if (key in STEPS) {
    boxes[place + STEPS[key]]?.focus();
  } else if (key === "x") {
    if (!event.repeat) event.target.click();
  } else {
    return;
  }
  event.preventDefault();
}

if (sheet) {
  showCounts();
  sheet.addEventListener("change", showCounts);
  sheet.addEventListener("keydown", onKey);
  boxes[0].focus({ preventScroll: true });
}
