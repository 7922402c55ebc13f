"""Keeps a browser test off a page that is still loading, is saving something, or is about to be replaced.

Playwright waits for a navigation that a click starts, but not for one that a script starts later. Nor does it
wait for a new page's scripts and styles, without which a chosen file is not sent and hidden elements show.
"""

MARK_WHEN_AT_REST = """{
  const awaited = new Set(["load"]);
  const mark = () => document.documentElement.toggleAttribute("data-at-rest", !awaited.size);
  const begin = (what) => awaited.add(what) && mark();
  const end = (what) => awaited.delete(what) && mark();

  // htmx starts on a timer of its own, which this one follows.
  addEventListener("load", () => setTimeout(() => end("load")));
  // Searches and refreshes are left out: a test may hold them back, and some never stop.
  addEventListener("htmx:before:request", ({ detail: { ctx } }) => {
    if (ctx.request.method !== "GET") begin(ctx);
  });
  addEventListener("htmx:finally:request", ({ detail: { ctx } }) => end(ctx));
  navigation.addEventListener("navigate", ({ userInitiated, destination }) => {
    if (!userInitiated && !destination.sameDocument) begin("next page");
  });

  // Playwright would overlook a page that has no height yet.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync("html { min-height: 1px }");
  document.adoptedStyleSheets = [sheet];
}"""


def act_only_at_rest(page):
    """Holds back actions on locators and `expect`, but not `page.keyboard` or reads such as `count`."""
    page.add_init_script(MARK_WHEN_AT_REST)
    # Playwright calls the handler, and then waits until the locator matches nothing.
    page.add_locator_handler(page.locator("html:not([data-at-rest])"), lambda: None)
    return page
