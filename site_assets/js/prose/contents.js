// The contents rail: open on wide screens, with the section being read marked.

const RAIL = "screen and (min-width: 75rem)"; // as in layout.css
const READING_LINE = 0.3; // of the window's height

export function followReader() {
  const list = document.querySelector("nav.contents details");
  if (!(list instanceof HTMLDetailsElement)) return;
  const rail = matchMedia(RAIL);
  const fit = () => {
    list.open = rail.matches;
    list.querySelector("summary")?.setAttribute("tabindex", rail.matches ? "-1" : "0");
  };
  rail.addEventListener("change", fit);
  if (rail.matches) fit();
  markSections([...list.querySelectorAll("a")], (link) => rail.matches && keepInView(link));
}

/** Marks the link to the section being read. @param {Element[]} links @param {(link: any) => void} onMark */
export function markSections(links, onMark) {
  const ids = links.map((link) => link.getAttribute("href")?.slice(1) ?? "");
  const headings = ids.map((id) => document.getElementById(id));
  // The watched area reaches far above the window, so that a jump past a heading is seen too.
  const passed = new Set();
  const observer = new IntersectionObserver(
    (entries) => {
      for (const entry of entries) passed[entry.isIntersecting ? "add" : "delete"](entry.target);
      const current = links[headings.map((heading) => passed.has(heading)).lastIndexOf(true)];
      for (const link of links) link.ariaCurrent = link === current ? "location" : null;
      if (current) onMark(current);
    },
    { root: document, rootMargin: `10000000px 0px ${(READING_LINE - 1) * 100}% 0px` },
  );
  for (const heading of headings) if (heading) observer.observe(heading);
}

/** Scrolls the rail alone; scrollIntoView would interrupt the page. @param {HTMLElement} link */
function keepInView(link) {
  const rail = link.closest("nav");
  if (rail) rail.scrollTop = link.offsetTop - rail.clientHeight / 2;
}
