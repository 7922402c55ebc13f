// Requests wait here, and go to the server one at a time, in the order of the keys.
//
// A request has a `name` for messages, and `prepare()`, which gives its path and fields when its turn has come,
// or nothing if there is no longer anything to ask. It may have an `answer`, the button or field that was `pressed`,
// something to do `afterwards`, and `onlyReads` if closing the page would lose nothing.

import { outdatedNote, replaceCard, updateCard } from "./card.js";
import { forgetUnsaved, markSaved, markWaiting } from "./marks.js";
import { addToTrouble } from "./messages.js";
import { find, screen, setBusy } from "./page.js";
import { justShown } from "./reading.js";
import { send } from "./server.js";
import { doneWithSearch, giveBack, sendComment } from "./writing.js";

const waiting = [];

const leavesCard = (request) => !request.answer?.stays;

export const isIdle = () => waiting.length === 0;
export const isLeavingCard = () => waiting.some(leavesCard);
export const isWaiting = (name) => waiting.some((request) => request.name === name);

export function enqueue(request) {
  if (leavesCard(request)) doneWithSearch();
  if (request.answer) markWaiting(request.answer);
  request.pressed?.classList.add("pending");
  if (waiting.push(request) === 1) deliverAll();
}

async function deliverAll() {
  setBusy("sending", true);
  while (waiting.length) {
    const [request] = waiting;
    const done = await deliver(request);
    for (const { pressed } of done ? [request] : waiting) pressed?.classList.remove("pending");
    if (done) waiting.shift();
    else abandon(waiting.splice(0));
  }
  setBusy("sending", false);
}

/** Resolves to false if the server refused the request, or found that it was about an outdated card. */
async function deliver(request) {
  const prepared = request.prepare();
  if (!prepared) return true;
  const mayGo = !leavesCard(request) || (await sendComment());
  const reply = mayGo && (await send(screen.dataset.url + prepared.path, prepared.fields));
  if (!reply) {
    forgetUnsaved();
    // The term may have been retired or changed, and then no answer gets the person off it.
    find("#forward")?.removeAttribute("hidden");
    return false;
  }
  const card = reply.getElementById("desk");
  if (card) {
    replaceCard(reply);
  } else if (!leavesCard(request)) {
    updateCard(reply);
    markSaved(request.answer);
  }
  request.afterwards?.();
  return !card?.hasAttribute("data-outdated");
}

/** What waited behind a failed request counted on it, so the person must decide that again. */
function abandon([failed, ...behind]) {
  justShown("outcome");
  if (behind.length) addToTrouble(`Your next steps were dropped: ${behind.map(({ name }) => name).join(", ")}.`);
  const offeredAgain = outdatedNote()?.querySelector("[data-verdict]");
  const lost = offeredAgain ? behind : [failed, ...behind];
  giveBack(lost.map(({ answer }) => answer).filter((answer) => answer?.typed));
}

addEventListener("beforeunload", (event) => {
  if (waiting.some(({ onlyReads }) => !onlyReads) || (!isIdle() && find("#comment")?.value)) event.preventDefault();
});
