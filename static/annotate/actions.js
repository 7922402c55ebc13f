// What a person can do, by key or by click. Each action is either sent, or refused with a hint.

import { candidates, move, select, selected, targetOf, unfold } from "./choices.js";
import { isRepeat } from "./marks.js";
import { hint } from "./messages.js";
import { find } from "./page.js";
import { enqueue, isIdle, isLeavingCard, isWaiting } from "./outbox.js";
import { hasSeen, justShown } from "./reading.js";
import { choiceOf, chosen, typedText } from "./search.js";
import { openField, openForEditing } from "./writing.js";

// The verdicts that leave the term on screen, each with what it makes of its target.
const STAYING = { reject: "rejected", synonym: "added" };
const NEXT_TERM = { name: "next term", onlyReads: true, prepare: () => ({ path: "" }) };
const OUTCOME_UNSEEN = "Ignored: first see what the last key did.";

let answersGiven = 0;

/** Whether the card on screen is the one that the person means. If not, they are told. */
function mayActOnCard() {
  if (isLeavingCard()) hint("Ignored: the next term is not here yet.");
  else if (!hasSeen("term")) hint("Ignored: this term had only just appeared.");
  else return true;
  return false;
}

function submit(request) {
  hint("");
  enqueue(request);
}

/** Returns whether the answer is on its way. */
function give(verdict, target, element) {
  const answer = { verdict, ...target, stays: verdict in STAYING };
  if (answer.stays && isRepeat(answer)) {
    hint(`You have already ${STAYING[verdict]} “${answer.text}”.`);
    return false;
  }
  submit({
    name: answer.text ? `${verdict} “${answer.text}”` : verdict,
    answer,
    pressed: element.matches(".choice") ? null : element,
    prepare: () => ({ path: `/${find("#desk").dataset.concept}`, fields: fieldsOf(answer) }),
  });
  return true;
}

function fieldsOf({ verdict, termId, text, wording, typedCharacters }) {
  const { version, shown, model, submission } = find("#desk").dataset;
  return {
    verdict,
    term_id: termId,
    text,
    wording,
    typed_characters: typedCharacters,
    version,
    shown,
    model_id: model,
    submission: `${submission}-${answersGiven++}`,
  };
}

function giveOnChoice(verdict, { target, element }) {
  if (!give(verdict, target, element) || !element.matches(".choice")) return;
  select(element);
  if (verdict === "reject" && !element.nextElementSibling?.hidden && move(1)) justShown("selection");
}

export function answerOnChosen(verdict) {
  if (!mayActOnCard()) return;
  if (!hasSeen("selection")) hint("Ignored: the selection had only just changed.");
  else if (chosen()) giveOnChoice(verdict, chosen());
  else if (candidates().length) hint("No candidate is selected, since none is sure enough. Select one with ↓, or press its number.");
  else hint("There is no candidate to answer on. Type a translation.");
}

export function answerOnTyped(verdict) {
  if (typedText()) answerOnChosen(verdict);
  else hint("Type a translation first, or leave the search with Esc.");
}

export function answerOnRow(verdict, row) {
  if (mayActOnCard()) giveOnChoice(verdict, choiceOf(row));
}

export function acceptNumber(number) {
  if (!mayActOnCard()) return;
  const row = find(`#candidates [data-rank="${number}"]`);
  if (typedText()) hint("Leave the search with Esc to accept a candidate by its number.");
  else if (!row) hint(`There is no candidate ${number}.`);
  else if (row.hidden) showUnlikely(`Ignored: candidate ${number} was folded away. Here it is.`);
  else if (!hasSeen("unlikely")) hint("Ignored: the unlikely candidates had only just appeared.");
  else answerOnRow("accept", row);
}

function showUnlikely(message) {
  unfold();
  justShown("unlikely");
  hint(message);
}

/** The field opens whatever happens, or the letters that follow would act as keys. */
export function edit(row = selected() ?? find("#candidates .choice:not([hidden], .rejected)")) {
  if (isLeavingCard()) hint("The next term is not here yet, so there is no candidate to edit.");
  if (isLeavingCard() || !row || row.matches("[data-typed]")) return openField("#search");
  if (row.closest("#candidates")) select(row);
  openForEditing(targetOf(row));
}

/** An answer that a button stands for, such as Skip, or a button that takes the person on. */
export function useButton(button) {
  if (!mayActOnCard()) return;
  if (!button || button.hidden) hint("That key does nothing on this term.");
  else if (button.dataset.verdict) give(button.dataset.verdict, targetOf(button), button);
  else submit({ ...NEXT_TERM, pressed: button });
}

// Undo and Back refer to the person's last answer, so they may follow one that is still on its way.

export function undo() {
  if (isWaiting("undo") || !hasSeen("outcome")) return hint(OUTCOME_UNSEEN);
  submit({
    name: "undo",
    pressed: find("[data-undo]"),
    prepare() {
      const last = find("[data-undo]")?.dataset.undo;
      return last ? { path: `/undo/${last}`, fields: {} } : hint("There is nothing to undo.");
    },
    afterwards: () => justShown("outcome"),
  });
}

export function goBack() {
  if (!hasSeen("outcome")) return hint(OUTCOME_UNSEEN);
  submit({
    name: "back",
    pressed: find("#back"),
    onlyReads: true,
    prepare: () => (find("#back") ? { path: find("#back").dataset.go } : hint("There is no earlier term.")),
  });
}

/** Asks again for a term, if the screen is waiting for one. */
export function lookForTerm() {
  if (isIdle() && find("#desk[data-waiting]")) enqueue(NEXT_TERM);
}
