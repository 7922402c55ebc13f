// One request, sent again and again until the server answers it.

import { showTrouble } from "./messages.js";
import { pause, screen } from "./page.js";

const RETRY_DELAYS_MS = [500, 1000, 2000, 4000];
const TIMEOUT_MS = 15000;

/** Posts the fields, if there are any. Resolves to the reply as a document, or to null if the server refused. */
export async function send(url, fields) {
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
      const reply = new DOMParser().parseFromString(await response.text(), "text/html");
      const message = reply.querySelector(".note")?.textContent ?? "The server is not available.";
      if (response.ok) {
        showTrouble("");
        return reply;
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
