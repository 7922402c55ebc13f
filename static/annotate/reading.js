// A key never acts on something that the person has not seen. This keeps track of what is too new for that:
// the "term", a "selection" that moved by itself, the "unlikely" candidates that a digit unfolded, or an "outcome"
// that makes undo mean something else.

import { setBusy } from "./page.js";

// A key that arrives this soon after a change was meant for what was there before.
const READING_TIME_MS = 450;

const unread = new Map();

export const hasSeen = (what) => !unread.has(what);

export function justShown(what) {
  clearTimeout(unread.get(what));
  unread.set(what, setTimeout(() => takeAsSeen(what), READING_TIME_MS));
  setBusy(what, true);
}

export function takeAsSeen(what) {
  clearTimeout(unread.get(what));
  unread.delete(what);
  setBusy(what, false);
}
