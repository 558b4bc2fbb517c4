// Reads {folder, files} from stdin. Each file that no other imports is an entry. Prints, by the name
// of each entry, one classic script with all that it imports.
const { readFileSync } = require("node:fs");
const { build } = require(`${process.env.NODE_PATH}/esbuild`);

const { folder, files } = JSON.parse(readFileSync(0, "utf8"));
const common = { absWorkingDir: folder, bundle: true, write: false, logLevel: "error" };

async function entries() {
  const survey = { entryPoints: files, packages: "external", format: "esm", outdir: "out" };
  const { metafile } = await build({ ...common, ...survey, metafile: true });
  const imports = Object.values(metafile.inputs).flatMap((input) => input.imports);
  return files.filter((file) => !imports.some(({ path }) => path === file));
}

async function bundle(entry) {
  const { outputFiles } = await build({
    ...common,
    entryPoints: [entry],
    nodePaths: [process.env.NODE_PATH],
    plugins: [require("./trim_pyodide.cjs")],
    minify: true,
    format: "iife",
    target: "es2022",
    // A browser that is too old for Python must still be able to read the script that says so.
    supported: { "regexp-lookbehind-assertions": false, "class-static-blocks": false },
    legalComments: "none", // the site has a file of notices
    external: ["node:*", "ws"], // Pyodide names these for its use under Node
    define: { "import.meta.url": '"labpress:/"' },
  });
  return [entry, outputFiles[0].text];
}

void entries()
  .then((names) => Promise.all(names.map(bundle)))
  .then((scripts) => process.stdout.write(JSON.stringify(Object.fromEntries(scripts))));
