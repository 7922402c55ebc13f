// The Dictionary page: filter and select rows, and edit a translation in place.

const ticks = () => [...document.querySelectorAll("#entries [name=concept]")];

function showSelection() {
  const bar = document.getElementById("selection");
  if (!bar) return;
  const everything = document.getElementById("everything");
  const ticked = ticks().filter((tick) => tick.checked).length;
  const isWholePage = ticked === ticks().length;
  if (everything && !isWholePage) everything.checked = false;
  Object.assign(document.getElementById("whole-page"), { checked: isWholePage, indeterminate: ticked && !isWholePage });
  bar.hidden = !ticked;
  bar.querySelector("b").textContent = `${(everything?.checked ? Number(bar.dataset.total) : ticked).toLocaleString("en")} selected`;
}

function showEditor(form, isOpen) {
  const opener = document.querySelector(`[data-edit="${form.id}"]`);
  form.hidden = !isOpen;
  opener.hidden = isOpen;
  form.querySelector(".failure").replaceChildren();
  (isOpen ? form.elements.after : opener).focus();
  form.elements.after.setSelectionRange(form.elements.after.value.length, form.elements.after.value.length);
}

document.addEventListener("change", ({ target }) => {
  if (target.id === "whole-page" || (target.id === "everything" && target.checked)) {
    for (const tick of ticks()) tick.checked = target.checked;
  }
  showSelection();
});

document.addEventListener("click", ({ target }) => {
  const opener = target.closest("[data-edit]");
  if (opener) showEditor(document.getElementById(opener.dataset.edit), true);
});

document.addEventListener("reset", ({ target }) => {
  if (target.matches(".in-place")) showEditor(target, false);
});

document.addEventListener("keydown", ({ key, target, isComposing }) => {
  if (key === "Escape" && !isComposing && target.form?.elements.after) target.form.reset();
});

// A saved row is replaced. It keeps its tick, and the focus unless the person has moved on.
new MutationObserver((changes) => {
  const rows = (list) => changes.flatMap((change) => [...change[list]]).filter((node) => node.matches?.("tr[id]"));
  for (const row of rows("addedNodes")) {
    const wasTicked = rows("removedNodes").some((old) => old.id === row.id && old.querySelector(".tick :checked"));
    if (wasTicked) row.querySelector("[name=concept]").checked = true;
    if (document.activeElement !== document.body) continue;
    (row.querySelector("form:not([hidden]) [name=after]") ?? row.querySelector("[data-edit]"))?.focus();
  }
}).observe(document.getElementById("main"), { childList: true, subtree: true });

// A browser may put ticks back after a reload.
addEventListener("pageshow", showSelection);

// A field's text and a branch belong to the field and the lexicon that they were chosen for.
function onFilterChosen({ target }) {
  const filters = target.form?.querySelector("#detail-filters");
  const outdated = { field: ["value"], side: ["value", "branch"] }[target.name];
  if (!filters || !outdated) return;
  for (const name of outdated) for (const input of filters.querySelectorAll(`[name=${name}]`)) input.value = "";
  filters.querySelector("[hx-get]").dispatchEvent(new Event("choices-changed"));
}
document.addEventListener("input", onFilterChosen, { capture: true });
