// What happens when a card comes on screen.

import { preselected, select } from "./choices.js";
import { clearMarks } from "./marks.js";
import { announce } from "./messages.js";
import { prepareWords } from "./next-words.js";
import { find, screen, swapIn } from "./page.js";
import { justShown } from "./reading.js";
import { keepingWriting } from "./writing.js";

/** The note that says how the term changed behind the person's back. */
export const outdatedNote = () => find("#outdated");

export function beginCard() {
  clearMarks();
  select(preselected());
  if (find("#desk").dataset.concept) {
    find("h1").focus({ preventScroll: true });
    scrollTo(0, 0);
    justShown("term");
    prepareWords();
  }
  announce(outdatedNote()?.innerText ?? "");
}

export function replaceCard(reply) {
  keepingWriting(() => {
    swapIn(reply);
    history.replaceState(null, "", screen.dataset.url);
    htmx.process(find("#desk"));
    beginCard();
  });
}

/** After an answer that leaves the card on screen, the next one builds on the version that it made. */
export function updateCard(reply) {
  swapIn(reply);
  find("#desk").dataset.version = find("#status").dataset.version;
  outdatedNote()?.remove();
}
