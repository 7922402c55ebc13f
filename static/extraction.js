// Only the forms that were changed are sent, in one field: a long list has more inputs than a request may hold.

document.addEventListener("input", ({ target }) => {
  if (!target.matches("[data-mend]")) return;
  const mended = new Map();
  for (const input of target.form.querySelectorAll("[data-mend]")) {
    if (input.value === input.defaultValue) continue;
    const { extracted } = input.closest("tr").dataset;
    mended.set(extracted, { ...mended.get(extracted), [input.dataset.mend]: input.value });
  }
  target.form.elements.mended.value = JSON.stringify(Object.fromEntries(mended));
});

// Enter in a term's box would add the whole list.
document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && !event.isComposing && event.target.matches("[data-mend]")) event.preventDefault();
});
