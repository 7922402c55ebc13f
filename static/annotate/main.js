// The annotation and review screens: keys and clicks become requests, and each reply replaces parts of the page.

import { answerOnChosen, answerOnRow, edit, goBack, lookForTerm, undo, useButton } from "./actions.js";
import { beginCard } from "./card.js";
import { select, selected, unfold } from "./choices.js";
import { onKey } from "./keys.js";
import { append } from "./next-words.js";
import { find, screen } from "./page.js";
import { openField } from "./writing.js";

const WAITING_POLL_MS = 1000;

function onRowButton(button, row) {
  answerOnRow(button.dataset.verdict, row);
  // Were the focus left on the button, Space and Enter would press it again.
  if (row.closest("#candidates")) selected()?.focus({ preventScroll: true });
}

function onUnfold() {
  const first = find("#candidates [hidden].choice");
  unfold();
  first.focus({ preventScroll: true });
}

function onClick({ target }) {
  const button = target.closest("button");
  const row = target.closest(".choice");
  if (button?.matches("[data-edit]")) edit(row);
  else if (row && button) onRowButton(button, row);
  else if (row) select(row);
  else if (button?.matches("[data-verdict], #forward")) useButton(button);
  else if (button?.matches("[data-relation]")) answerOnChosen(button.dataset.relation);
  else if (button?.matches("[data-undo]")) undo();
  else if (button?.matches("#back")) goBack();
  else if (button?.matches("[data-search]")) openField("#search");
  else if (button?.matches("[data-append]")) append(button.dataset.append);
  else if (button?.matches("[data-unfold]")) onUnfold();
}

document.addEventListener("keydown", onKey);
screen.addEventListener("click", onClick);
// The comment form resets itself once it is sent, and then the keys should work again.
screen.addEventListener("reset", () => find("h1").focus());
setInterval(lookForTerm, WAITING_POLL_MS);
beginCard();
