// How the text in the search field came about, for the log: from which candidate, and how much of it was typed.

import { screen } from "./page.js";

let startedFrom = null;
let typed = 0;

const lengthOf = (text) => [...(text ?? "")].length;

/** Begins anew, with the target of a candidate or with nothing. */
export function startFrom(target) {
  startedFrom = target;
  typed = 0;
}

/** Goes on from an answer that was not saved. */
export function resumeFrom({ text, termId, wording, typedCharacters }) {
  startedFrom = { picked: { text, termId }, edited: {} }[wording] ?? null;
  typed = typedCharacters;
}

/** The target as an answer gives it, when it is the field's own text or a result of the search. */
export function withEffort(target) {
  const typedCharacters = Math.min(typed, lengthOf(target.text));
  if (!target.typed) return { ...target, wording: "picked", typedCharacters };
  // Several concepts may share the spelling, and the one that was opened is meant.
  if (target.text === startedFrom?.text) return { ...target, termId: startedFrom.termId, wording: "picked", typedCharacters };
  const keptSome = startedFrom && typedCharacters < lengthOf(target.text);
  return { ...target, wording: keptSome ? "edited" : "typed", typedCharacters };
}

screen.addEventListener("input", ({ target, data, isComposing }) => {
  if (target.id !== "search") return;
  if (!target.value) startFrom(null);
  // An input method sends its unfinished text again with every key.
  else if (!isComposing) typed += lengthOf(data);
});

screen.addEventListener("compositionend", ({ target, data }) => {
  if (target.id === "search") typed += lengthOf(data);
});
