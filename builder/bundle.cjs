// Reads the path of an ES module from stdin, and prints it as one classic script.
const { readFileSync } = require("node:fs");
const { build } = require(`${process.env.NODE_PATH}/esbuild`);

void build({
  entryPoints: [readFileSync(0, "utf8")],
  nodePaths: [process.env.NODE_PATH],
  plugins: [require("./trim_pyodide.cjs")],
  bundle: true,
  minify: true,
  write: false,
  format: "iife",
  target: "es2022",
  legalComments: "none", // the site has a file of notices
  external: ["node:*", "ws"], // Pyodide names these for its use under Node
  define: { "import.meta.url": '"labpress:/"' },
  logLevel: "error",
}).then(({ outputFiles }) => process.stdout.write(outputFiles[0].contents));
