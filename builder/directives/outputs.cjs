// Reads the page's {scripts, outputs}, and prints each output's HTML and whether it has a formula.
const { scripts, outputs } = JSON.parse(require("node:fs").readFileSync(0, "utf8"));
for (const script of scripts) require("node:vm").runInThisContext(script);

async function draw(output) {
  let typeset = false;
  const html = await labpressDraw(output, async () => ((typeset = true), labpressTypeset));
  return [html, typeset];
}

void Promise.all(outputs.map(draw)).then((all) => process.stdout.write(JSON.stringify(all)));
