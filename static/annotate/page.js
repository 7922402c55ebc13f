// The parts of the page that every module needs.

export const screen = document.getElementById("screen");
export const find = (selector) => screen.querySelector(selector);
export const findAll = (selector) => [...screen.querySelectorAll(selector)];
export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

const reasonsToWait = new Set();

/** The screen has `data-ready` while nothing is being sent or read. */
export function setBusy(reason, busy) {
  if (busy) reasonsToWait.add(reason);
  else reasonsToWait.delete(reason);
  screen.toggleAttribute("data-ready", reasonsToWait.size === 0);
}

/** Each element of a reply replaces the one with its id. */
export function swapIn(reply) {
  for (const part of [...reply.body.children]) document.getElementById(part.id)?.replaceWith(part);
}
