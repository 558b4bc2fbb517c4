// Reads {folder, code} from stdin, and runs the code in Pyodide with the folder as its own.
const { readFileSync } = require("node:fs");
const { loadPyodide } = require(`${process.env.NODE_PATH}/pyodide`);

const { folder, code } = JSON.parse(readFileSync(0, "utf8"));
const env = {
  HOME: "/job",
  PYTHONPATH: "/job",
  PYTHONHASHSEED: "0",
  PYTHONDONTWRITEBYTECODE: "1",
  PYTHONNODEBUGRANGES: "1", // the columns for a traceback's carets are a fifth of a pack
  SOURCE_DATE_EPOCH: "1000000000", // with a fixed date, bytecode holds no time stamp
};
const fsInit = async (files) => files.mount(files.filesystems.NODEFS, { root: folder }, "/job");

loadPyodide({ env, fsInit, packageBaseUrl: folder })
  .then((pyodide) => {
    pyodide.FS.chdir("/job");
    pyodide.runPython(code);
  })
  .catch((error) => {
    console.error(String(error));
    process.exitCode = 1;
  });
