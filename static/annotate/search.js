// The field that searches the lexicon and takes a typed translation. htmx fetches the results.

import { highlight, move, preselected, results, select, selected, targetOf } from "./choices.js";
import { withEffort } from "./effort.js";
import { showMarks } from "./marks.js";
import { announce, hint } from "./messages.js";
import { find, screen } from "./page.js";
import { justShown } from "./reading.js";

const field = () => find("#search");
const resultsAreCurrent = () => find("#results [data-query]")?.dataset.query === field().value;

/** In the form that the server stores, so that it can be compared with the rows. */
export const typedText = () => field()?.value.normalize("NFC").replace(/\s+/g, " ").trim() ?? "";

export const choiceOf = (row) => ({ target: row.closest("#results") ? withEffort(targetOf(row)) : targetOf(row), element: row });

/** What a verdict would be about: the selected row, or else what was typed, with or without results. */
export function chosen() {
  if (selected()) return choiceOf(selected());
  return typedText() ? { target: withEffort({ text: typedText(), termId: "", typed: true }), element: field() } : null;
}

export function moveSelection(step) {
  if (typedText() && !resultsAreCurrent()) {
    // An Enter on the heels of this key was meant for a result, and not for half a word.
    justShown("selection");
    return hint("There are no results to choose from yet.");
  }
  const row = move(step);
  if (row?.closest("#results")) announce(row.querySelector(".text").innerText);
}

export function setSearch(text) {
  field().value = text;
  field().setSelectionRange(text.length, text.length);
  field().dispatchEvent(new Event("input", { bubbles: true }));
}

screen.addEventListener("input", ({ target }) => {
  if (target !== field()) return;
  if (!typedText()) find("#results").replaceChildren();
  select(typedText() ? null : preselected());
});

screen.addEventListener("htmx:before:swap", ({ target }) => {
  // A result that was picked by mouse is about to go.
  if (target.closest("#search, #results") && selected()?.closest("#results")) justShown("selection");
});

screen.addEventListener("htmx:after:swap", ({ target }) => {
  if (!target.closest("#search, #results")) return;
  if (!typedText()) return find("#results").replaceChildren();
  showMarks();
  if (resultsAreCurrent()) highlight(results().find((row) => row.hasAttribute("data-typed")));
});
