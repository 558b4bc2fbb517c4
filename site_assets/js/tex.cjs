// The TeX that authors write, in KaTeX's terms. The build and the page both use it.

// Commands of LaTeX packages and MathJax that KaTeX lacks.
const COMPATIBLE = {
  "\\DeclareMathOperator": "\\@ifstar\\labpress@limits\\labpress@operator",
  "\\labpress@operator": "\\gdef#1{\\operatorname{#2}}",
  "\\labpress@limits": "\\gdef#1{\\operatorname*{#2}}",
  "\\require": "\\@firstoftwo{}{#1}",
  "\\label": "\\@firstoftwo{}{#1}",
  "\\ensuremath": "{#1}",
  "\\mbox": "\\text{#1}",
  "\\textsc": "\\text{#1}",
  "\\intertext": "\\text{#1}\\\\",
  "\\mathbbm": "\\mathbb",
  "\\mathds": "\\mathbb",
  "\\nicefrac": "{}^{#1}\\!/_{#2}",
  "\\qedhere": "\\quad\\square",
  "\\hfill": "\\quad",
  "\\displaylimits": "",
  "\\matrix": "\\begin{matrix}#1\\end{matrix}",
  "\\pmatrix": "\\begin{pmatrix}#1\\end{pmatrix}",
  "\\cases": "\\begin{cases}#1\\end{cases}",
  "\\eqalign": "\\begin{aligned}#1\\end{aligned}",
  "\\displaylines": "\\begin{gathered}#1\\end{gathered}",
  "\\cancelto": "\\cancel{#2}^{\\,#1}",
  "\\class": "\\@secondoftwo{#1}{{#2}}",
  "\\style": "\\@secondoftwo{#1}{{#2}}",
  "\\vspace": "\\@firstoftwo{}{#1}",
  "\\mspace": "\\mkern#1",
  "\\idotsint": "\\int\\cdots\\int",
  "\\bigtimes": "\\mathop{\\Large\\times}",
  "\\overparen": "\\overgroup",
  "\\symbf": "\\boldsymbol",
  "\\textsl": "\\textit",
  "\\*": "*",
};

const NEW_COMMAND =
  /\\(?:re)?newcommand\*?\s*(?:\{\s*(\\[a-zA-Z]+)\s*\}|(\\[a-zA-Z]+))\s*(?:\[(\d)\]\s*(?:\[([^\]]*)\]\s*)?)?/g;

/** As in MathJax, a definition lasts to the end of the page and may replace a built-in command. @param {string} tex */
function inKatexTerms(tex) {
  return tex.replace(NEW_COMMAND, (_, braced, bare, count, fallback) => {
    const name = braced ?? bare;
    if (fallback === undefined) return `\\providecommand${name}{}\\renewcommand${name}[${count ?? 0}]`;
    // KaTeX has no optional arguments, but it has the TeX that they are made of.
    const others = "#2#3#4#5#6#7#8#9".slice(0, 2 * count - 2);
    const choose = `\\@ifnextchar[${name}@full{${name}@full[{${fallback}}]}`;
    return `\\def${name}{${choose}}\\def${name}@full[#1]${others}`;
  });
}

module.exports = { COMPATIBLE, inKatexTerms };
