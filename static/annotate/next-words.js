// The words that the model offers while a translation is typed. They enter the field only when they are taken.
// An offer has the next `words` and all the `rest`, both as text to append.

import { announce, hint } from "./messages.js";
import { find, screen } from "./page.js";
import { setSearch } from "./search.js";

const TIMEOUT_MS = 60000;
const BEGUN_WORD = /\S{0,20}$/u;
const FIRST_WORD = /^\s*\S*/u;

const field = () => find("#search");
const list = () => find("#next-words");

// What is on screen, and the text that it follows.
let offers = [];
let offeredAfter = "";
let isAsking = false;
let preparedModel;

async function fetchOffers(url, text) {
  try {
    const query = new URLSearchParams({ q: text });
    const response = await fetch(`${url}&${query}`, { signal: AbortSignal.timeout(TIMEOUT_MS) });
    return response.ok ? await response.json() : [];
  } catch {
    // Typing works without them, and an answer that cannot be sent has a message of its own.
    return [];
  }
}

/** One request at a time, so that quick typing does not pile them up behind a busy server. */
async function ask() {
  if (isAsking) return;
  isAsking = true;
  while (list()?.matches("[data-offering]") && list().dataset.query !== field().value) {
    const [asked, text] = [list(), field().value];
    const fresh = await fetchOffers(asked.dataset.url, text);
    if (asked !== list() || !asked.matches("[data-offering]") || text !== field().value) continue;
    asked.dataset.query = text;
    show(ledByPromise(fresh));
    if (offers.length) announce(`Tab: ${labelOf(offers[0].words)}`);
  }
  isAsking = false;
}

/** The person may be about to take the first offer, so a reply does not put other words in its place. */
function ledByPromise(fresh) {
  const [promised] = offers;
  if (!promised) return fresh;
  const first = fresh.find(({ words }) => words.startsWith(promised.words)) ?? promised;
  return [first, ...fresh.filter((offer) => offer !== first)];
}

/** Until the server replies, the offers that still fit what has been added stay. */
function stillFitting(text) {
  const added = text.slice(offeredAfter.length);
  return offers
    .filter(({ rest }) => text.startsWith(offeredAfter) && rest.startsWith(added) && rest !== added)
    .map(({ words, rest }) => {
      const left = rest.slice(added.length);
      return { words: words.slice(added.length) || left.match(FIRST_WORD)[0], rest: left };
    });
}

/** With the start of the word, since letters of some scripts change their shape when they stand apart. */
const labelOf = (words) => (/^\s/.test(words) ? words : offeredAfter.match(BEGUN_WORD)[0] + words).trim();

function button(appended) {
  const made = find("#offered-words").content.firstElementChild.cloneNode(true);
  made.dataset.append = appended;
  made.querySelector("bdi").textContent = labelOf(appended);
  return made;
}

function show(shown) {
  [offers, offeredAfter] = [shown, field().value];
  const appendable = shown.flatMap(({ words, rest }, place) => (place ? [words] : [words, rest]));
  list().replaceChildren(...[...new Set(appendable)].map(button));
}

export function offerWords() {
  if (!list()) return;
  show(list().matches("[data-offering]") ? stillFitting(field().value) : []);
  list().toggleAttribute("data-offering", true);
  delete list().dataset.query;
  ask();
}

export function withdrawWords() {
  list()?.removeAttribute("data-offering");
  list()?.replaceChildren();
}

export function append(words) {
  field().focus();
  setSearch(field().value + words);
}

/** While words are offered, Tab never leaves the field: the letters that follow it would act as keys. */
export const tabTakesWords = () => Boolean(list()?.matches("[data-offering]"));

export function takeNextWords() {
  if (offers.length) append(offers[0].words);
  else hint("There are no words to take just now. Shift+Tab or Esc leaves the field.");
}

/** The server needs some seconds for a model's first offer. It can spend them while the person reads. */
export function prepareWords() {
  const { model } = find("#desk").dataset;
  if (!list() || model === preparedModel || !find("#candidates [data-draft]:first-child")) return;
  preparedModel = model;
  fetchOffers(list().dataset.url, "");
}

screen.addEventListener("input", ({ target }) => {
  if (target === field() && target === document.activeElement) offerWords();
});

// A tap on an offer must not close a phone's keyboard.
screen.addEventListener("mousedown", (event) => {
  if (event.target.closest("[data-append]")) event.preventDefault();
});
