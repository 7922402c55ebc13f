// Text that is not sent yet, in the search or in a comment. A new card must not take it away.

import { addCandidate } from "./choices.js";
import { resumeFrom, startFrom } from "./effort.js";
import { offerWords, withdrawWords } from "./next-words.js";
import { find, screen, swapIn } from "./page.js";
import { setSearch, typedText } from "./search.js";
import { send } from "./server.js";

// Whether the search was used after the last answer that leaves the term.
let searchIsUnsent = false;

export function openField(selector) {
  find(selector)?.focus();
  if (selector !== "#search") return;
  searchIsUnsent = true;
  offerWords();
}

export function openForEditing(target) {
  find("#search").focus();
  setSearch(target.text);
  startFrom(target);
}

export function leaveSearch() {
  find("h1").focus();
  setSearch("");
  withdrawWords();
}

export function doneWithSearch() {
  searchIsUnsent = false;
  startFrom(null);
}

/** A comment belongs to the term on screen, so it goes before the term does. Resolves to false if it is refused. */
export async function sendComment() {
  const field = find("#comment");
  const text = field?.value;
  if (!text?.trim()) return true;
  const reply = await send(field.form.action, { text });
  if (!reply) return false;
  if (field.value.startsWith(text)) field.value = field.value.slice(text.length);
  swapIn(reply);
  return true;
}

/** Replaces the card. A person who is writing keeps text and focus, or their next letters would act as keys. */
export function keepingWriting(replaceCard) {
  const fields = [find("#comment"), searchIsUnsent && find("#search")].filter(Boolean);
  const focused = document.activeElement;
  replaceCard();
  for (const old of fields) {
    const field = find(`#${old.id}`);
    if (!field) continue;
    field.value = old.value;
    if (old.value) field.dispatchEvent(new Event("input", { bubbles: true }));
    if (old === focused) openField(`#${old.id}`);
  }
}

/** Hands back typed translations that were not saved. The field holds one, and the others become rows. */
export function giveBack(answers) {
  if (!find("#search")) return;
  for (const answer of answers.toReversed()) {
    if (!typedText()) setSearch(answer.text);
    if (typedText() === answer.text) resumeFrom(answer);
    else addCandidate(answer);
  }
}

screen.addEventListener("input", ({ target }) => {
  if (target.id === "search") searchIsUnsent = true;
});
