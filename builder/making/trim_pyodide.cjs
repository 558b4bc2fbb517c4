// An esbuild plugin that halves Pyodide's JavaScript, all of which a worker must read to start.
const { readFileSync } = require("node:fs");
const { transformSync } = require(`${process.env.NODE_PATH}/esbuild`);

/** What js/runtime/worker takes from Emscripten's module. */
const OURS = ".GOT .newDSO .loadWebAssemblyModule .__tzset_js .LDSO";
const BINDING = /(\w+)=Module\["\1"\]=wasmExports\["\w+"\](?:\.value>>>0)?;/g;
const ALIAS = /(?<=[;}])Module\["(\w+)"\]=\1;/g;
const SCREEN = String.raw`_?(?:(?:emscripten_)?(?:gl|egl|alc?)[A-Z]|glut|glew|glfw|SDL_|Mix_|TTF_|IMG_|emscripten_webgl_)\w*`;
const FACTORY = /^(.*?_createPyodideModule\(moduleArg=\{\}\)\{)(.*)(return moduleRtn\}.*)$/s;

/** Pyodide binds each of the engine's 5,000 exports to a variable, and then uses few of them. */
function withoutUnusedBindings(code, users) {
  const names = new Set(Array.from(code.matchAll(BINDING), (binding) => binding[1]));
  const [first] = names;
  const declaration = new RegExp(`var ${first},[\\w,]+;`);
  const used = new Set((code.replace(BINDING, "").replace(declaration, "") + users).match(/\w+/g));
  const needed = (name) => !names.has(name) || used.has(name) || used.has(name.slice(1));
  return code
    .replace(BINDING, (binding, name) => (needed(name) ? binding : ""))
    .replace(declaration, (all) => `var ${all.slice(4, -1).split(",").filter(needed)};`);
}

/** It also copies each of its own functions to the module, where few are looked up. */
function withoutUnusedAliases(code, users) {
  const used = new Set((code.replace(ALIAS, "") + users).match(/(?<=[."])\w+/g));
  return code.replace(ALIAS, (alias, name) => (used.has(name) ? alias : ""));
}

/** A worker has no screen or speakers, so no library is offered OpenGL, OpenAL or SDL. */
function withoutScreen(code) {
  const offer = String.raw`(?<=[{,])${SCREEN}:_\w+,`;
  const signature = String.raw`(?<=[;}])${SCREEN}\.sig="\w+";`;
  return code.replace(new RegExp(`${offer}|${signature}`, "g"), "");
}

/** After linking each library it would search all symbols for the few that have no address yet. */
function withoutFullSearch(code) {
  return changed(code, {
    "var GOTHandler={get(weakImports,symName){": "var unplaced=new Set;$&unplaced.add(symName);",
    "for(var[symName,entry]of Object.entries(GOT)){if(entry.value==-1){":
      "for(var symName of unplaced){var entry=GOT[symName];unplaced.delete(symName);if(entry?.value==-1){",
  });
}

/** It would build each reply a character at a time. Replies are ASCII, which is UTF-8 as it stands. */
function withWholeTexts(code) {
  return changed(code, {
    "function _python2js_ucs1(ptr,len){try{": `$&if(len>200){
      const text=UTF8Decoder.decode(HEAPU8.subarray(ptr>>>0,(ptr>>>0)+len));
      if(text.length===len&&!text.includes("\\ufffd"))return text}`,
  });
}

/**
 * WebAssembly's garbage collector crashes some versions of iOS: WebKit's bug 293113. Pyodide has
 * two uses of it, each with a way round for older browsers. session.js names such a worker.
 */
const withoutCollectorOnIos = (code, start, otherwise) =>
  changed(code, { [start]: `if(self.name==="ios")return ${otherwise};$&` });

function changed(code, changes) {
  return Object.entries(changes).reduce((text, [old, better]) => {
    if (!text.includes(old)) throw new Error(`Pyodide no longer has: ${old}`);
    return text.replace(old, better);
  }, code);
}

/** esbuild drops unused code only at the top level, and only where no `eval` could name it. */
function shaken(code) {
  const [, start, body, end] = code.replace(/\beval\(/g, "(0,eval)(").match(FACTORY);
  return start + transformSync(body, { treeShaking: true }).code + end;
}

module.exports = {
  name: "trim-pyodide",
  setup(plugin) {
    plugin.onLoad({ filter: /pyodide\.mjs$/ }, ({ path }) => {
      const errorMarker = "try{let e=await WebAssembly.compile(";
      return { contents: withoutCollectorOnIos(readFileSync(path, "utf8"), errorMarker, "") };
    });
    plugin.onLoad({ filter: /pyodide\.asm\.mjs$/ }, ({ path }) => {
      const users = readFileSync(path.replace(".asm.mjs", ".mjs"), "utf8") + OURS;
      const whole = withoutCollectorOnIos(readFileSync(path, "utf8"), "let trampolineModule;", 0);
      const code = withoutUnusedBindings(withWholeTexts(withoutFullSearch(whole)), users);
      return { contents: shaken(withoutScreen(withoutUnusedAliases(code, users))) };
    });
  },
};
