// Small behaviours that pages ask for with data attributes.

function showFailure(form, message) {
  const note = Object.assign(document.createElement("p"), { className: "note bad", textContent: message });
  form?.querySelector(".failure")?.replaceChildren(note);
}

function submitFile(input) {
  const limit = Number(input.dataset.maxMb);
  if ([...input.files].reduce((bytes, file) => bytes + file.size, 0) > limit * 2 ** 20) {
    showFailure(input.form, `An upload may have at most ${limit} MB.`);
  } else if (input.files.length) {
    input.form.requestSubmit();
  }
}

// Show the preview again with the choices made. Another layout has other columns, so their roles start afresh.
function reread(select) {
  const choices = new FormData(select.form);
  choices.delete("csrf");
  if (select.dataset.reread === "layout") choices.delete("roles");
  location.replace(`?${new URLSearchParams(choices)}`);
}

// Only the options of the chosen ranking method are shown.
function showMethodOptions() {
  for (const options of document.querySelectorAll("[data-for-method]")) {
    const [method] = options.closest("form").querySelector("[name=method]").value.split("+");
    options.hidden = !options.dataset.forMethod.split(" ").includes(method);
  }
}

async function copySecret(button) {
  await navigator.clipboard.writeText(button.previousElementSibling.textContent);
  button.textContent = "Copied";
}

showMethodOptions();
// Browsers lend the clipboard only to pages on HTTPS or on this machine.
for (const button of document.querySelectorAll("[data-copy]")) button.hidden = !navigator.clipboard;

document.addEventListener("change", ({ target }) => {
  showMethodOptions();
  if (target.matches("[data-submit]")) submitFile(target);
  if (target.matches("[data-reread]")) reread(target);
  if (target.matches("[data-apply]")) target.form.requestSubmit();
});

document.addEventListener("htmx:after:request", ({ target, detail }) => {
  if (!target.matches?.("[data-comment]") || detail.ctx.response.status >= 400) return;
  target.querySelector(".failure").replaceChildren();
  target.reset();
});

document.addEventListener("click", ({ target }) => {
  const opener = target.closest("[data-open]");
  if (opener) document.getElementById(opener.dataset.open).showModal();
  if (target.matches("[data-copy]")) copySecret(target);
  target.closest("[data-close]")?.closest("dialog").close();
});

document.addEventListener("htmx:error", ({ target }) => {
  showFailure(target.closest?.("form"), "The server did not answer, so this may not be saved. Try again.");
});

// By the second half of a double click, or the repeat of a held key, another row's button may be in this place.
// The annotation screen's buttons are in no form: it guards them as it does its keys.
function ignoreRepeat(event) {
  const repeated = event.type === "click" ? event.detail > 1 : event.repeat && event.key === "Enter";
  if (!repeated || !event.target.closest?.("button")?.form) return;
  event.preventDefault();
  event.stopPropagation();
}
for (const type of ["click", "keydown"]) document.addEventListener(type, ignoreRepeat, { capture: true });

// Browsers may keep a page alive for Back, whatever its headers say. It would be out of date, or outlast a logout.
addEventListener("pagehide", ({ persisted }) => {
  if (persisted) document.documentElement.hidden = true;
});
addEventListener("pageshow", ({ persisted }) => {
  if (persisted) location.reload();
});
