// Which key does what.

import { acceptNumber, answerOnChosen, answerOnTyped, edit, goBack, undo, useButton } from "./actions.js";
import { tabTakesWords, takeNextWords } from "./next-words.js";
import { find } from "./page.js";
import { moveSelection } from "./search.js";
import { leaveSearch, openField } from "./writing.js";

const wayOn = (verdict) => useButton(find(`#ways-on [data-verdict=${verdict}]`));

const KEYS = {
  ArrowDown: () => moveSelection(1),
  ArrowUp: () => moveSelection(-1),
  ArrowLeft: goBack,
  ArrowRight: () => useButton(find("#forward")),
  Enter: () => answerOnChosen("accept"),
  " ": () => answerOnChosen("synonym"),
  Escape: () => find("#search") && leaveSearch(),
  e: () => edit(),
  x: () => answerOnChosen("reject"),
  b: () => answerOnChosen("broader"),
  n: () => answerOnChosen("narrower"),
  c: () => answerOnChosen("close"),
  q: () => wayOn("unsure"),
  o: () => wayOn("reopen"),
  s: () => wayOn("skip"),
  u: undo,
  m: () => openField("#comment"),
  g: () => document.getElementById("guidelines").showModal(),
  "/": () => openField("#search"),
  "?": () => find("[data-open=keys]").click(),
};

const SEARCH_KEYS = {
  ArrowDown: KEYS.ArrowDown,
  ArrowUp: KEYS.ArrowUp,
  Escape: leaveSearch,
  Enter: (event) => answerOnTyped(event.shiftKey ? "synonym" : "accept"),
};

function actionFor(event) {
  const { key, code, target } = event;
  if (target.id === "search" && key === "Tab") return tabTakesWords() && !event.shiftKey ? takeNextWords : null;
  if (target.id === "search") return SEARCH_KEYS[key];
  if (target.id === "comment" && key === "Escape") return () => find("h1").focus();
  if (target.closest("input, textarea, select, dialog")) return null;
  if (target.closest("a, button") && (key === "Enter" || key === " ")) return null;
  // "/" and "?" share a key with a digit on some keyboards, so characters are tried first.
  const named = KEYS[key] ?? KEYS[key.toLowerCase()];
  if (named) return named;
  // By position: French keyboards need Shift for digits, and Greek ones have no "x".
  const digit = key.length === 1 || key === "Dead" ? code.match(/^(?:Digit|Numpad)(\d)$/)?.[1] : null;
  if (digit === "0") return () => wayOn("none");
  if (digit) return () => acceptNumber(digit);
  return /^[ -~]+$/.test(key) ? null : KEYS[code.replace("Key", "").toLowerCase()];
}

export function onKey(event) {
  // Safari ends a composition before the key that confirms it, and marks that key only by this code.
  const composing = event.isComposing || event.keyCode === 229;
  if (composing || event.ctrlKey || event.metaKey || event.altKey) return;
  const action = actionFor(event);
  if (!action) return;
  event.preventDefault();
  if (!event.repeat || event.key === "ArrowDown" || event.key === "ArrowUp") action(event);
}
