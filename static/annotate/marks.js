// The answers given on this card, and how they show. A reject or a synonym leaves every number where it was.

import { addCandidate, candidates } from "./choices.js";
import { find, findAll } from "./page.js";

let answers = [];

const latestOn = (text, among = answers) => among.findLast((answer) => answer.text === text);

export const isRepeat = ({ verdict, text }) => latestOn(text)?.verdict === verdict;

export function clearMarks() {
  answers = [];
}

export function markWaiting(answer) {
  answers.push(answer);
  showMarks();
  if (answer.stays) showWaysOn();
}

export function markSaved(answer) {
  answer.saved = true;
  addCandidate(answer);
  showMarks();
}

export function forgetUnsaved() {
  const changedWaysOn = answers.some((answer) => answer.stays && !answer.saved);
  answers = answers.filter((answer) => answer.saved);
  showMarks();
  if (changedWaysOn) showWaysOn();
}

/** Search results come and go, so they are marked anew each time. */
export function showMarks() {
  const saved = answers.filter((answer) => answer.saved);
  for (const row of findAll(".choice")) {
    const [latest, settled] = [latestOn(row.dataset.text), latestOn(row.dataset.text, saved)];
    row.classList.toggle("pending", latest !== settled);
    if (!settled) continue;
    row.classList.toggle("approved", settled.verdict === "synonym");
    row.classList.toggle("rejected", settled.verdict === "reject");
  }
}

/** A translated term is left by "Next term". Answers that still wait count, so that the next key can follow them. */
function showWaysOn() {
  const translated =
    answers.some(({ text }) => latestOn(text).verdict === "synonym") ||
    candidates().some((row) => row.matches(".approved") && !latestOn(row.dataset.text));
  find("#forward").hidden = !translated;
  for (const button of findAll("#ways-on [data-untranslated-only]")) button.hidden = translated;
}
