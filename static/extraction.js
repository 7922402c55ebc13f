// Ticks and mends are saved as they are made. Each request holds all that this page has changed, so one that fails
// is made good by the next. They go in one field, since a long list has more inputs than a request may hold.

const leftOut = new Map();
const mended = new Map();

function note(input) {
  const { extracted } = input.closest("tr").dataset;
  if (input.type === "checkbox") leftOut.set(extracted, input.checked);
  // A box is empty for a moment while it is retyped.
  else mended.set(extracted, { ...mended.get(extracted), [input.dataset.mend]: input.value || null });
  const ticked = (wanted) => [...leftOut.keys()].filter((name) => leftOut.get(name) === wanted);
  const marks = { left_out: ticked(true), brought_back: ticked(false), mended: Object.fromEntries(mended) };
  input.form.elements.marks.value = JSON.stringify(marks);
}

function showCutOff() {
  const cutOff = document.querySelector("[name=top]")?.valueAsNumber;
  for (const row of document.querySelectorAll("[data-rank]")) row.classList.toggle("beyond", row.dataset.rank > cutOff);
}

document.addEventListener("input", ({ target }) => {
  if (target.closest("[data-extracted]")) note(target);
  else showCutOff();
});

document.addEventListener("click", ({ target }) => {
  if (!target.matches(".rank")) return;
  target.form.elements.top.value = target.closest("tr").dataset.rank;
  showCutOff();
});

document.addEventListener("htmx:after:settle", showCutOff);

// Enter in a box would add the whole list.
document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && !event.isComposing && event.target.matches("input")) event.preventDefault();
});
