// A page with several forms loads again after any one of them is saved. Text that was typed into another
// form, in a field with `data-keep`, is put back afterwards.

const KEY = `unsaved:${location.pathname}`;
const fields = [...document.querySelectorAll("[data-keep]")];

function keep(savedForm) {
  const typed = fields.filter((field) => field.form !== savedForm && field.value !== field.defaultValue);
  sessionStorage.setItem(KEY, JSON.stringify(Object.fromEntries(typed.map((field) => [field.dataset.keep, field.value]))));
}

const kept = JSON.parse(sessionStorage.getItem(KEY) ?? "{}");
sessionStorage.removeItem(KEY);
for (const field of fields) field.value = kept[field.dataset.keep] ?? field.value;

document.addEventListener("htmx:after:request", ({ target, detail }) => {
  // A refused form tells the person to load the page again, so its own text is kept too.
  const { status, headers } = detail.ctx.response;
  if (status >= 400) keep(null);
  else if (headers.has("HX-Redirect")) keep(target.closest("form"));
});
