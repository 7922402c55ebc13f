// The annotation and review screens: keys and clicks become requests, and each answer replaces parts of the page.

// A key that arrives this soon after a new term was meant for the old one.
const READING_TIME_MS = 450;
const RETRY_DELAYS_MS = [500, 1000, 2000, 4000];
const TIMEOUT_MS = 15000;
const WAITING_POLL_MS = 1000;

const screen = document.getElementById("screen");
const find = (selector) => screen.querySelector(selector);
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

let busy = false;
let unsaved = false;
let answersSent = 0;
let earlyEnter = null;

// ---- Talking to the server

function showTrouble(message) {
  find("#trouble").textContent = message;
  find("#trouble").hidden = !message;
}

/** Resolves to the answer's document, or to null if the server refused. Passing failures are retried. */
async function send(url, fields) {
  const body = fields && new URLSearchParams({ ...fields, csrf: screen.dataset.csrf });
  const prefix = fields ? "Not saved yet. " : "";
  for (let attempt = 0; ; attempt++) {
    try {
      const response = await fetch(url, {
        method: fields ? "POST" : "GET",
        headers: { "HX-Request": "true" },
        body,
        signal: AbortSignal.timeout(TIMEOUT_MS),
      });
      if (response.headers.has("HX-Redirect")) location.assign(response.headers.get("HX-Redirect"));
      const page = new DOMParser().parseFromString(await response.text(), "text/html");
      const message = page.querySelector(".note")?.textContent ?? "The server is not available.";
      if (response.ok) {
        showTrouble("");
        return page;
      }
      if (response.status < 500 && ![401, 408, 429].includes(response.status)) {
        showTrouble(`${fields ? "Not saved. " : ""}${message}`);
        return null;
      }
      showTrouble(`${prefix}${message} Retrying…`);
    } catch {
      showTrouble(`${prefix}The server cannot be reached. Retrying…`);
    }
    await pause(RETRY_DELAYS_MS[attempt] ?? RETRY_DELAYS_MS.at(-1));
  }
}

function swapIn(page) {
  for (const part of [...(page?.body.children ?? [])]) document.getElementById(part.id)?.replaceWith(part);
}

/** The next term would take an unsent comment away with it. Resolves to false if the comment is refused. */
async function sendComment() {
  const field = find("#comment");
  if (!field?.value.trim()) return true;
  unsaved = true;
  const page = await send(field.form.action, { text: field.value });
  if (page) field.value = "";
  swapIn(page);
  return Boolean(page);
}

/** One request at a time, and none until a new term has been on screen long enough to be seen. */
async function exchange(path, fields, pressed) {
  if (busy) return false;
  setBusy(true);
  unsaved = Boolean(fields);
  pressed?.classList.add("pending");
  const page = (await sendComment()) ? await send(screen.dataset.url + path, fields) : null;
  unsaved = false;
  pressed?.classList.remove("pending");
  const newDesk = page?.getElementById("desk");
  swapIn(page);
  // The term may have been retired or changed, and then no answer gets the person off it.
  if (!page) find("#forward")?.removeAttribute("hidden");
  if (newDesk) {
    history.replaceState(null, "", screen.dataset.url);
    htmx.process(newDesk);
    arrive();
  } else {
    setBusy(false);
  }
  return Boolean(page);
}

function setBusy(value) {
  busy = value;
  screen.toggleAttribute("data-ready", !busy);
}

async function arrive() {
  const desk = find("#desk");
  setBusy(true);
  select(choices()[0]);
  if (desk.dataset.concept) {
    find("h1").focus({ preventScroll: true });
    scrollTo(0, 0);
    await pause(READING_TIME_MS);
  }
  setBusy(false);
  while (desk.isConnected && desk.hasAttribute("data-waiting")) {
    await pause(WAITING_POLL_MS);
    if (desk.isConnected) await exchange("");
  }
}

// ---- Deciding

async function decide(verdict, element) {
  if (!element || busy) return;
  if (element.matches(".choice")) select(element);
  const { concept, sourceText, model, submission, seenOpen } = find("#desk").dataset;
  const { termId = "", text = "", rank = "" } = element.dataset;
  const fields = {
    verdict,
    term_id: termId,
    text,
    rank,
    model_id: model,
    source_text: sourceText,
    seen_open: seenOpen,
    submission: `${submission}-${answersSent++}`,
  };
  const saved = await exchange(`/${concept}`, fields, element);
  if (saved && element.isConnected) mark(element, verdict === "synonym");
}

/** A reject or a synonym leaves the term on screen, with every number where it was. */
function mark(choice, approved) {
  const { termId } = choice.dataset;
  const twins = termId ? screen.querySelectorAll(`[data-term-id="${termId}"]`) : [choice];
  for (const twin of twins) {
    twin.classList.toggle("approved", approved);
    twin.classList.toggle("rejected", !approved);
  }
  // What was added from the search joins the list, so that it stays in view afterwards.
  if (![...twins].some((twin) => twin.closest("#candidates"))) find("#candidates").append(choice.cloneNode(true));
  if (!approved) move(1);
  const translated = Boolean(find(".approved"));
  find("#forward").hidden = !translated;
  for (const button of screen.querySelectorAll("[data-verdict=none], [data-verdict=unsure], [data-verdict=skip]")) {
    button.hidden = translated;
  }
}

// ---- Selecting

const searching = () => Boolean(find("#results .choice"));
const choices = () => [...screen.querySelectorAll(searching() ? "#results .choice" : "#candidates .choice")];
const selected = () => find(".choice.selected");

function select(choice) {
  selected()?.classList.remove("selected");
  choice?.classList.add("selected");
  for (const evidence of screen.querySelectorAll("[data-evidence-for]")) {
    evidence.hidden = evidence.dataset.evidenceFor !== choice?.dataset.termId;
  }
}

function move(step) {
  const all = choices();
  const place = all.indexOf(selected()) + step;
  const next = searching() ? all.at(place) : all[place];
  if (!next) return;
  select(next);
  if (!searching()) next.focus({ preventScroll: true });
  next.scrollIntoView({ block: "nearest" });
}

function leaveSearch() {
  find("#search").value = "";
  find("#results").replaceChildren();
  select(choices()[0]);
  find("h1").focus();
}

// ---- Keys and clicks

const press = (selector) => find(`${selector}:not([hidden])`)?.click();

const KEYS = {
  ArrowDown: () => move(1),
  ArrowUp: () => move(-1),
  ArrowLeft: () => press("#back"),
  ArrowRight: () => press("#forward"),
  Enter: () => decide("accept", selected()),
  " ": () => decide("synonym", selected()),
  x: () => decide("reject", selected()),
  b: () => decide("broader", selected()),
  n: () => decide("narrower", selected()),
  c: () => decide("close", selected()),
  q: () => press("[data-verdict=unsure]"),
  o: () => press("[data-verdict=reopen]"),
  m: () => find("#comment")?.focus(),
  s: () => press("[data-verdict=skip]"),
  u: () => press("[data-undo]"),
  "/": () => find("#search")?.focus(),
  "?": () => press("[data-open=keys]"),
};

const SEARCH_KEYS = {
  ArrowDown: KEYS.ArrowDown,
  ArrowUp: KEYS.ArrowUp,
  Escape: leaveSearch,
  Enter: (event) => {
    // Results for what was typed a moment ago are not what the person is confirming.
    const current = find("#results [data-query]")?.dataset.query === event.target.value;
    const verdict = event.shiftKey ? "synonym" : "accept";
    if (current) decide(verdict, selected());
    else earlyEnter = { verdict, typed: event.target.value };
  },
};

function actionFor(event) {
  const { key, code, target } = event;
  if (target.id === "search") return SEARCH_KEYS[key];
  if (target.id === "comment" && key === "Escape") return () => find("h1").focus();
  if (target.closest("input, textarea, select, dialog")) return null;
  if (target.closest("a, button") && (key === "Enter" || key === " ")) return null;
  // "/" and "?" share a key with a digit on some keyboards, so characters are tried first.
  const named = KEYS[key] ?? KEYS[key.toLowerCase()];
  if (named) return named;
  // By position: French keyboards need Shift for digits, and Greek ones have no "x".
  const digit = key.length === 1 || key === "Dead" ? code.match(/^(?:Digit|Numpad)(\d)$/)?.[1] : null;
  if (digit === "0") return () => press("[data-verdict=none]");
  if (digit) return () => searching() || decide("accept", find(`[data-rank="${digit}"]`));
  return /^[ -~]+$/.test(key) ? null : KEYS[code.replace("Key", "").toLowerCase()];
}

document.addEventListener("keydown", (event) => {
  // Safari ends a composition before the key that confirms it, and marks that key only by this code.
  const composing = event.isComposing || event.keyCode === 229;
  if (composing || event.ctrlKey || event.metaKey || event.altKey) return;
  const action = actionFor(event);
  if (!action) return;
  event.preventDefault();
  if (!event.repeat || event.key === "ArrowDown" || event.key === "ArrowUp") action(event);
});

screen.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  const choice = target.closest(".choice");
  if (choice) select(choice);
  if (!button) return;
  const { verdict, relation, undo, go, search } = button.dataset;
  if (verdict) decide(verdict, choice ?? button);
  else if (relation) decide(relation, selected());
  else if (undo) exchange(`/undo/${undo}`, {}, button);
  else if (go !== undefined) exchange(go);
  else if (search !== undefined) find("#search").focus();
});

screen.addEventListener("htmx:after:swap", ({ target }) => {
  if (!target.closest("#search, #results")) return;
  select(choices()[0]);
  if (!earlyEnter || find("#results [data-query]")?.dataset.query !== earlyEnter.typed) return;
  // An Enter that came before the results counts only for the very text that was typed.
  const exact = selected().querySelector(".target").textContent === earlyEnter.typed.trim();
  if (exact) decide(earlyEnter.verdict, selected());
  earlyEnter = null;
});

screen.addEventListener("reset", () => find("h1").focus());

addEventListener("beforeunload", (event) => {
  if (unsaved) event.preventDefault();
});

arrive();
