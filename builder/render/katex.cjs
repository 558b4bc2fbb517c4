// Typesets the formulas of katex.py, and says which glyphs of which font each one uses.
// Each line of input is a page.
const fs = require("node:fs");
const readline = require("node:readline");
const vm = require("node:vm");
const katex = require("katex");
require("katex/contrib/mhchem");
const { COMPATIBLE, inKatexTerms } = require("../../site_assets/js/tex.cjs");

const MAX_EXPANSIONS = 5000;
const MAX_TOKENS = 500_000;
const MAX_MILLISECONDS = 5000;
const MAX_UNKNOWN = 10; // commands in one formula
const MAX_RUNAWAYS = 3;
const MAX_CHARACTERS = 2_000_000;

// What KaTeX's style sheet does to the font of an element that has these classes.
const sheet = fs.readFileSync(require.resolve("katex/dist/katex.min.css"), "utf8");
const RULE = /(\.katex [^{}]+)\{([^{}]*font-(?:family|weight|style)[^{}]*)\}/g;
const FONT_RULES = [...sheet.matchAll(RULE)].flatMap((rule) => {
  const settings = [...rule[2].matchAll(/font-(family|weight|style):(\w+)/g)];
  const font = Object.fromEntries(settings.map((setting) => setting.slice(1)));
  return rule[1].split(",").map((selector) => [selector.split(" ").at(-1).match(/(?<=\.)[\w-]+/g), font]);
});

function gatherGlyphs({ classes = [], text, children = [] }, font, glyphs) {
  if (classes.includes("katex-mathml")) return;
  for (const [needed, change] of FONT_RULES) {
    if (needed.every((name) => classes.includes(name))) font = { ...font, ...change };
  }
  const variant = (font.weight === "700" ? "Bold" : "") + (font.style === "italic" ? "Italic" : "");
  const face = `${font.family}-${variant || "Regular"}`;
  if (text) glyphs[face] = [...new Set((glyphs[face] ?? "") + text)].join("");
  for (const child of children) gatherGlyphs(child, font, glyphs);
}

// KaTeX counts expansions but not their size, and a macro may double its argument at each one.
let expanded = 0;
function limitExpansion(expander) {
  const prototype = Object.getPrototypeOf(expander);
  const { pushTokens } = prototype;
  prototype.pushTokens = function (tokens) {
    if ((expanded += tokens.length) > MAX_TOKENS) throw new RangeError("too many tokens");
    pushTokens.call(this, tokens);
  };
  return "";
}
katex.renderToString("\\limit", { macros: { "\\limit": limitExpansion } });

function typeset({ tex, display, defines }, macros) {
  expanded = 0;
  const tree = katex.__renderToDomTree(inKatexTerms(tex), {
    displayMode: display,
    macros: defines ? macros : { ...macros },
    globalGroup: defines,
    maxExpand: MAX_EXPANSIONS,
    maxSize: 100,
    strict: "ignore",
    trust: ({ command }) => {
      throw new katex.ParseError(`${command} is not supported`);
    },
  });
  const html = tree.toMarkup();
  if (html.length > MAX_CHARACTERS) throw new RangeError("too large");
  const glyphs = {};
  gatherGlyphs(tree, { family: "KaTeX_Main" }, glyphs);
  return { html, glyphs };
}

// An unknown command is reported, and set as its name so that the rest can still be read.
function typesetAround(formula, macros) {
  const standIns = {};
  let refusal;
  while (Object.keys(standIns).length < MAX_UNKNOWN) {
    try {
      return { ...typeset(formula, refusal ? { ...macros, ...standIns } : macros), ...refusal };
    } catch (error) {
      if (!(error instanceof katex.ParseError) || /Too many expansions/.test(error.message)) throw error;
      refusal ??= { error: error.rawMessage, position: error.position };
      const unknown = /^Undefined control sequence: \\([a-zA-Z]+)$/.exec(error.rawMessage);
      if (!unknown) break;
      standIns[`\\${unknown[1]}`] = `{\\texttt{\\char92{}${unknown[1]}}\\,}`;
    }
  }
  return refusal;
}

const timed = new vm.Script("job()");
const context = vm.createContext({});
console.log = console.warn = () => {}; // KaTeX's \message and missing-glyph notes

function typesetPage(request) {
  const macros = { ...COMPATIBLE, ...request.macros };
  const results = [];
  let runaways = 0;
  for (const formula of request.formulas) {
    context.job = () => typesetAround(formula, macros);
    try {
      results.push(timed.runInContext(context, { timeout: MAX_MILLISECONDS }));
    } catch {
      results.push({ runaway: true }); // out of expansions, stack or time
      if (++runaways >= MAX_RUNAWAYS) break;
    }
  }
  return results;
}

readline
  .createInterface({ input: process.stdin })
  .on("line", (line) => process.stdout.write(`${JSON.stringify(typesetPage(JSON.parse(line)))}\n`));
