// Added to the page by `labpress serve` only, as a classic script of its own. An edit to plain
// prose is patched in, which keeps Python running; anything else reloads the page.

{
  /** What the page's scripts take hold of when it loads. */
  const HELD = "script, .lab, .cell, .checkpoint, .code";
  const LINKED = "h1, h2, h3, h4, h5, h6, nav a";
  /** Stands for contents that the server has left out, since they have not changed. */
  const LEFT_OUT = "[data-same]";
  const NOT_PLAIN = `${HELD}, ${LINKED}, ${LEFT_OUT}`;

  let version = document.currentScript?.dataset.version;
  /** @type {EventSource | undefined} */
  let news;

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
  const isPlain = (node) =>
    !(node instanceof Element) || !(node.matches(NOT_PLAIN) || node.querySelector(NOT_PLAIN));

  /** Whether `live` could be changed as `before` was. @type {(...nodes: Node[]) => boolean} */
  const patchChildren = (live, before, after) => {
    const [here, old, fresh] = [live, before, after].map((node) => [...node.childNodes]);
    if (old.some((node, at) => node.nodeName !== here[at]?.nodeName)) return false;
    while (old.length && old[0].isEqualNode(fresh[0] ?? null)) {
      for (const nodes of [here, old, fresh]) nodes.shift();
    }
    while (old.at(-1)?.isEqualNode(fresh.at(-1) ?? null)) {
      for (const nodes of [old, fresh]) nodes.pop();
    }
    if (old.length === fresh.length) return old.every((node, at) => patch(here[at], node, fresh[at]));
    if (![...old, ...fresh].every(isPlain)) return false;
    for (const node of fresh) live.insertBefore(document.importNode(node, true), here[0] ?? null);
    for (const node of here.slice(0, old.length)) node.remove();
    return true;
  };

  /**
   * The innermost change is tried first: a new block makes the browser restyle the whole text.
   * @type {(live: ChildNode, before: Node, after: Node) => boolean}
   */
  const patch = (live, before, after) => {
    if (before.isEqualNode(after)) return true;
    const alike = before.cloneNode().isEqualNode(after.cloneNode());
    const held = before instanceof Element && before.matches(HELD);
    if (alike && !held && patchChildren(live, before, after)) return true;
    if (!isPlain(before) || !isPlain(after)) return false;
    live.replaceWith(document.importNode(after, true));
    return true;
  };

  /** Of the head, only the styles may differ: a new letter can change a font. */
  const patchPage = (/** @type {Document} */ before, /** @type {Document} */ after) => {
    const [old, fresh] = [before, after].map((page) => page.head.querySelector("style"));
    const styles = [...document.head.querySelectorAll("style")];
    const live = styles.find((style) => style.isEqualNode(old));
    if (old && fresh && live && !old.isEqualNode(fresh)) {
      live.textContent = old.textContent = fresh.textContent;
    }
    return (
      before.documentElement.cloneNode().isEqualNode(after.documentElement.cloneNode()) &&
      before.head.isEqualNode(after.head) &&
      patchChildren(document.body, before.body, after.body)
    );
  };

  /**
   * @typedef {{from: string, before: string, after: string}} Change
   * @param {{version: string, error: string, change?: Change}} build
   */
  const follow = ({ change, ...build }) => {
    if (build.version !== version) {
      const fits = change && change.from === version;
      if (!fits || !patchPage(parse(change.before), parse(change.after))) return location.reload();
      version = build.version;
    }
    notice.textContent = build.error;
    if (build.error) document.body.append(notice);
    else notice.remove();
  };

  // A browser allows six connections to a host, so tabs in the background give theirs up.
  const listen = () => {
    news?.close();
    if (document.hidden) return;
    news = new EventSource(`/.labpress/news?${version}`);
    news.onmessage = ({ data }) => follow(JSON.parse(data));
  };
  document.addEventListener("visibilitychange", listen);
  listen();
}
