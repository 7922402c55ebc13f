// The rows that can be chosen, candidates or search results, and which of them is selected.
// A choice is known by its text, since it need not be a term of the lexicon.

import { find, findAll } from "./page.js";
import { justShown, takeAsSeen } from "./reading.js";

export const candidates = () => findAll("#candidates .choice");
export const preselected = () => find("#candidates [data-preselected]");
export const results = () => findAll("#results .choice");
export const selected = () => find(".choice.selected");

/** What an answer says about a row, or about a button that stands for one. */
export function targetOf(element) {
  const { text = "", termId = "", wording = "picked", typedCharacters = 0 } = element.dataset;
  return { text, termId, wording, typedCharacters, typed: element.hasAttribute("data-typed") };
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
  // The pairs behind a draft stay in view while it is edited.
  if (!choice?.closest("#candidates")) return;
  for (const pairs of findAll("[data-pairs-for]")) pairs.hidden = pairs.dataset.pairsFor !== choice.dataset.text;
  const rivals = [...findAll("[data-used]")];
  const used = rivals.find((rival) => JSON.parse(rival.dataset.used).includes(choice.dataset.text));
  if (used) for (const rival of rivals) rival.open = rival === used;
}

/** Shows the unlikely candidates. From then on, an answer says that the person has seen them. */
export function unfold() {
  for (const row of candidates()) row.hidden = false;
  find("#fold")?.remove();
  find("#desk").dataset.shown = find("#desk").dataset.shownWithFolded;
}

/** Selects the row below or above, and returns it. At the end of the list it returns nothing. */
export function move(step) {
  const rows = results().length ? results() : candidates();
  const next = rows[rows.indexOf(selected()) + step];
  if (!next) return null;
  const wasFolded = next.hidden;
  if (wasFolded) unfold();
  select(next);
  if (wasFolded) justShown("selection");
  // The focus stays in the search, so that the person can go on typing.
  if (!next.closest("#results")) next.focus({ preventScroll: true });
  next.scrollIntoView({ block: "nearest" });
  return next;
}

/** Puts a translation from the search below the candidates, unless it is among them. */
export function addCandidate({ text, termId, wording, typedCharacters }) {
  const listed = candidates().find((row) => row.dataset.text === text);
  if (listed?.hidden) unfold();
  if (listed) return;
  const row = find("#added-choice").content.firstElementChild.cloneNode(true);
  Object.assign(row.dataset, { text, termId, wording, typedCharacters });
  Object.assign(row.querySelector(".target [lang]"), { textContent: text, dir: "auto" });
  for (const button of row.querySelectorAll("button")) {
    button.setAttribute("aria-label", button.getAttribute("aria-label").split("…").join(text));
  }
  find("#candidates").append(row);
}
