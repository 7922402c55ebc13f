// What the script itself tells the person.

import { find } from "./page.js";

const HINT_TIME_MS = 4000;

let hintTimer;

function show(selector, message) {
  Object.assign(find(selector), { textContent: message, hidden: !message });
}

/** Says what is not saved. It stays until a request succeeds. */
export function showTrouble(message) {
  show("#trouble", message);
}

export function addToTrouble(message) {
  showTrouble(`${find("#trouble").textContent} ${message}`.trim());
}

/** Says for a moment why a key or a click did nothing. */
export function hint(message) {
  show("#hint", message);
  clearTimeout(hintTimer);
  if (message) hintTimer = setTimeout(() => hint(""), HINT_TIME_MS);
}

/** Tells a screen reader what others see without being told. */
export function announce(message) {
  find("#announcement").textContent = message;
}
