// Numbers as people type them: 1,250.5 or 3×10⁻⁵, and arithmetic such as 1 1/2, 4/pi or sqrt(2).

/** @type {Record<string, number>} */
const CONSTANTS = { pi: Math.PI, π: Math.PI, e: Math.E };
/** @type {Record<string, (x: number) => number>} */
const FUNCTIONS = {
  sqrt: Math.sqrt,
  "√": Math.sqrt,
  exp: Math.exp,
  ln: Math.log, // and no "log", whose base depends on who writes it
  log10: Math.log10,
  log2: Math.log2,
  sin: Math.sin,
  cos: Math.cos,
  tan: Math.tan,
};
const NAMES = [...Object.keys(FUNCTIONS), ...Object.keys(CONSTANTS)];
const MIXED = /^(\d+) +(\d+)\/(\d+)$/;
// A number takes an "e" that has no digits after it, so that "4e" is unfinished and not 4 × 2.718.
// A logarithm takes all its digits, so that "log25" is not log2(5).
const TOKEN = new RegExp(String.raw`\d+ +\d+/\d+|[\d.,]+(?:e(?!xp)[+-]?\d*)?|log[\d.,]+|${NAMES.join("|")}|\S`, "g");

/**
 * The number that a text writes, before any "%" is applied, or undefined if it writes none.
 * `language` settles whether "1,000" is one or a thousand.
 * @param {string} text @param {string} language
 */
export function readNumber(text, language) {
  const plain = text
    .replace(/[⁰¹²³⁴-⁹⁺⁻]+/g, "^($&)") // normalising would lower them unmarked
    .replace(/[½⅓⅔¼¾⅕-⅞]/g, " $&")
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[−–—]/g, "-")
    .replace(/\s*[⁄÷/]\s*/g, "/")
    .replace(/\*\*/g, "^")
    .replace(/[×·⋅]|(?<!e)x/g, "*")
    .replace(/[{[]/g, "(")
    .replace(/[}\]]/g, ")")
    .replace(/^\s*[≈~=$€£]|\.?\s*$/g, "")
    .replace(/(?<=\d)[\s_'’](?=(\d{3})(?!\d)(?:\/(\d+))?)/g, (gap, above, below) => (isProper(above, below) ? gap : ""))
    .replace(/(?<=\d)\s*([.,]|e\s*[+-]?)\s*(?=\d)/g, (gap) => gap.replace(/\s/g, ""));
  const percent = plain.endsWith("%");
  try {
    const value = evaluate(plain.replace(/%$/, "").match(TOKEN) ?? [], usesComma(language));
    return Number.isFinite(value) ? { value, percent } : undefined;
  } catch {
    return undefined;
  }
}

/** 5 100/200 is a mixed number, but 12 000/4 is three thousand. @param {string} above @param {string} [below] */
function isProper(above, below) {
  return !above.startsWith("0") && Number(above) < Number(below);
}

/** Recursive descent, with Python's order of operations. @param {string[]} tokens @param {boolean} comma */
function evaluate(tokens, comma) {
  /** Removes and returns the next token if it is one of these. @param {string[]} wanted */
  const take = (...wanted) => (wanted.includes(tokens[0]) ? tokens.shift() : undefined);

  /** @returns {number} */
  function sum() {
    let value = product();
    for (let sign; (sign = take("+", "-")); ) value += sign === "+" ? product() : -product();
    return value;
  }

  function product() {
    let value = signed();
    for (let divided = false; ; ) {
      const operator = take("*", "/");
      // 2pi is a product. 1/2pi could be either of two numbers, so it is neither.
      if (!operator && (divided || !["(", ...NAMES].includes(tokens[0]))) return value;
      divided = operator === "/";
      value = divided ? value / signed() : value * signed();
    }
  }

  /** @returns {number} */
  function signed() {
    const sign = take("+", "-") === "-" ? -1 : 1;
    const base = operand();
    return sign * (take("^") ? base ** signed() : base);
  }

  /** @returns {number} */
  function operand() {
    const name = take(...NAMES);
    if (name) return CONSTANTS[name] ?? FUNCTIONS[name](argument(name));
    const bracket = take("(");
    const value = bracket ? sum() : literal(tokens.shift() ?? "", comma);
    if (Number.isNaN(value) || (bracket && !take(")"))) throw new SyntaxError("not a number");
    return value;
  }

  /** Without brackets, sin pi/2 could be either of two numbers. √2/2 is read as it is meant. @param {string} name */
  function argument(name) {
    const bracketed = tokens[0] === "(";
    const value = operand();
    const ends = ["+", "-", ")", ...(FUNCTIONS[name] === Math.sqrt ? ["*", "/"] : [])];
    return bracketed || ends.includes(tokens[0] ?? ")") ? value : NaN;
  }

  const value = sum();
  return tokens.length ? NaN : value;
}

/** @param {string} token @param {boolean} comma */
function literal(token, comma) {
  const [, whole, above, below] = (MIXED.exec(token) ?? []).map(Number);
  if (below) return whole + above / below;
  const [, digits = "", power = ""] = /^([\d.,]+)(e[+-]?\d+)?$/.exec(token) ?? [];
  return Number(decimal(digits, comma) + power);
}

/** The digits as JavaScript writes them, or "NaN". @param {string} text @param {boolean} comma */
function decimal(text, comma) {
  const english = /^[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(text) && text.replaceAll(",", "");
  const continental =
    /^[1-9]\d{0,2}(\.\d{3})+(,\d*)?$/.test(text) && text.replaceAll(".", "").replace(",", ".");
  const ungrouped = /^(\d+[.,]?\d*|[.,]\d+)$/.test(text) && text.replace(",", ".");
  const [usual, other] = comma ? [continental, english] : [english, continental];
  return usual || ungrouped || other || "NaN";
}

/** @param {string} language */
function usesComma(language) {
  return written(0.5, language).includes(",");
}

/** Whether a text has "%", or the word for it in its language. @param {string} text @param {string} language */
export function speaksOfPercent(text, language) {
  const phrase = written(5, language, { style: "unit", unit: "percent", unitDisplay: "long" });
  const [word, letters] = [phrase, text].map((each) => each.normalize("NFKC").toLowerCase().replace(/[\s\p{N}]/gu, ""));
  return letters.includes("%") || letters.includes(word);
}

/** @param {number} number @param {string} language @param {Intl.NumberFormatOptions} [options] */
function written(number, language, options) {
  try {
    return number.toLocaleString(language, options);
  } catch {
    return number.toLocaleString("en", options); // not a language tag
  }
}
