// Added to the page by `labpress serve` only, as a classic script of its own. An edit to plain
// prose is patched in, which keeps Python running; anything else reloads the page.

{
  /** What the page's scripts take hold of when it loads. */
  const HELD = "script, .lab, .cell, .checkpoint, .code";
  const LINKED = "h1, h2, h3, h4, h5, h6, nav a";
  /** What comes out otherwise when it is parsed by a script than when the page loads. */
  const INERT = "template, noscript";
  const NOT_PLAIN = `${HELD}, ${LINKED}, ${INERT}`;
  /** These choose among their children once, so they are replaced whole. */
  const INDIVISIBLE = "audio, video, picture, object, select, textarea";

  let version = document.currentScript?.dataset.version;
  /** @type {EventSource | undefined} */
  let news;
  /** @type {Document | undefined} This version as it was built, before any script changed it. */
  let shown;

  const notice = document.createElement("pre");
  notice.id = "labpress-error";
  notice.role = "alert";
  notice.tabIndex = 0;
  notice.style.cssText = `position: fixed; inset: auto 0 0; z-index: 1000; max-height: 60vh;
    overflow: auto; margin: 0; padding: 1rem 1.5rem; border: 0; border-top: 4px solid #ff7b72;
    border-radius: 0; background: #2b1215; color: #fff; white-space: pre-wrap;
    font: 15px/1.5 ui-monospace, monospace`;

  const parse = (/** @type {string} */ html) => new DOMParser().parseFromString(html, "text/html");

  /** @param {Node} node */
  const isPlain = (node) => !(node instanceof Element && (node.matches(NOT_PLAIN) || node.querySelector(NOT_PLAIN)));

  /**
   * The edits that change `live` as `before` was changed, or null if there are none that can.
   * Nothing is touched until all are known.
   * @typedef {(() => void)[] | null} Plan
   * @type {(...nodes: Node[]) => Plan}
   */
  const planChildren = (live, before, after) => {
    const [here, old, fresh] = [live, before, after].map((node) => [...node.childNodes]);
    if (old.some((node, at) => node.nodeName !== here[at]?.nodeName)) return null;
    if (old.length === fresh.length) {
      const plans = old.map((node, at) => plan(here[at], node, fresh[at]));
      return plans.every((each) => each !== null) ? plans.flat() : null;
    }
    while (old.length && old[0].isEqualNode(fresh[0] ?? null)) {
      for (const nodes of [here, old, fresh]) nodes.shift();
    }
    while (old.at(-1)?.isEqualNode(fresh.at(-1) ?? null)) {
      for (const nodes of [old, fresh]) nodes.pop();
    }
    if (![...old, ...fresh].every(isPlain)) return null;
    const replace = () => {
      for (const node of fresh) live.insertBefore(document.importNode(node, true), here[0] ?? null);
      for (const node of here.slice(0, old.length)) node.remove();
    };
    return [replace];
  };

  /**
   * The innermost change is tried first: a new block makes the browser restyle the whole text.
   * @type {(live: ChildNode, before: Node, after: Node) => Plan}
   */
  const plan = (live, before, after) => {
    if (before.isEqualNode(after)) return [];
    const alike = before.cloneNode().isEqualNode(after.cloneNode());
    const closed = before instanceof Element && before.matches(`${HELD}, ${INDIVISIBLE}`);
    const within = alike && !closed ? planChildren(live, before, after) : null;
    if (within || !isPlain(before) || !isPlain(after)) return within;
    return [() => live.replaceWith(document.importNode(after, true))];
  };

  /** What no patch may change. Of the head, only the styles may: a new letter can change a font. */
  const fixedPart = (/** @type {Document} */ page) =>
    [
      page.documentElement.cloneNode(),
      ...page.querySelectorAll(`head > :not(style, [data-version]), ${INERT}`),
    ].map((element) => /** @type {Element} */ (element).outerHTML).join();

  /** Whether the page could be changed. @type {(...pages: Document[]) => boolean} */
  const patchPage = (before, after) => {
    const edits = planChildren(document.body, before.body, after.body);
    if (!edits) return false;
    const [old, fresh] = [before, after].map((page) => page.head.querySelector("style"));
    if (old && fresh && !old.isEqualNode(fresh)) {
      const live = [...document.head.querySelectorAll("style")].find((s) => s.isEqualNode(old));
      if (!live) return false;
      live.textContent = fresh.textContent;
    }
    for (const edit of edits) edit();
    // As after a new font, the page then measures which formulas and tables need a tab stop.
    document.fonts.dispatchEvent(new Event("loadingdone"));
    return true;
  };

  /** @param {{version: string, page: string, error: string}} build */
  const follow = (build) => {
    if (build.version !== version || !shown) {
      const fresh = parse(build.page);
      const patched = shown && fixedPart(shown) === fixedPart(fresh) && patchPage(shown, fresh);
      if (build.version !== version && !patched) return location.reload();
      [version, shown] = [build.version, fresh];
    }
    notice.textContent = build.error;
    if (build.error) document.body.append(notice);
    else notice.remove();
  };

  const listen = () => {
    news?.close();
    // A browser allows six connections to a host, so tabs in the background give theirs up.
    if (document.hidden) return;
    news = new EventSource(`/.labpress/news?${location.pathname}`);
    news.onmessage = ({ data }) => follow(JSON.parse(data));
  };
  document.addEventListener("visibilitychange", listen);
  listen();
}
