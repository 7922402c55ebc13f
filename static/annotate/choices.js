// The rows that can be chosen, candidates or search results, and which of them is selected.
// A choice is known by its text, since it need not be a term of the lexicon.

import { find, findAll } from "./page.js";
import { takeAsSeen } from "./reading.js";

export const candidates = () => findAll("#candidates .choice");
export const results = () => findAll("#results .choice");
export const selected = () => find(".choice.selected");

/** What an answer says about a row, or about a button that stands for one. */
export function targetOf(element) {
  const { text = "", termId = "" } = element.dataset;
  return { text, termId, typed: element.hasAttribute("data-typed") };
}

/** The person's own choice, which they can act on at once. */
export function select(choice) {
  highlight(choice);
  takeAsSeen("selection");
}

export function highlight(choice) {
  selected()?.classList.remove("selected");
  choice?.classList.add("selected");
  for (const evidence of findAll("[data-evidence-for]")) {
    evidence.hidden = evidence.dataset.evidenceFor !== choice?.dataset.text;
  }
}

/** Selects the row below or above, and returns it. At the end of the list it returns nothing. */
export function move(step) {
  const rows = results().length ? results() : candidates();
  const next = rows[rows.indexOf(selected()) + step];
  if (!next) return null;
  select(next);
  // The focus stays in the search, so that the person can go on typing.
  if (!next.closest("#results")) next.focus({ preventScroll: true });
  next.scrollIntoView({ block: "nearest" });
  return next;
}

/** Puts a translation from the search below the candidates, unless it is among them. */
export function addCandidate({ text, termId }) {
  if (candidates().some((row) => row.dataset.text === text)) return;
  const row = find("#added-choice").content.firstElementChild.cloneNode(true);
  Object.assign(row.dataset, { text, termId });
  Object.assign(row.querySelector(".target [lang]"), { textContent: text, dir: "auto" });
  for (const button of row.querySelectorAll("button")) {
    button.setAttribute("aria-label", button.getAttribute("aria-label").split("…").join(text));
  }
  find("#candidates").append(row);
}
