// CodeMirror, in a script of its own that the page loads at the first edit. cell.css styles it.

import { defaultKeymap, history, historyKeymap, indentWithTab, isolateHistory } from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import {
  bracketMatching,
  HighlightStyle,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
} from "@codemirror/language";
import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const colours = HighlightStyle.define([
  { tag: [tags.keyword, tags.bool, tags.null], color: "var(--code-keyword)" },
  { tag: [tags.string, tags.escape], color: "var(--code-string)" },
  { tag: tags.number, color: "var(--code-number)" },
  { tag: tags.comment, color: "var(--code-comment)" },
  {
    tag: [tags.function(tags.definition(tags.variableName)), tags.definition(tags.className)],
    color: "var(--code-name)",
  },
]);

/** @type {import("@codemirror/state").StateEffectType<number | undefined>} */
const blame = StateEffect.define();

/** The line that raised an error, until the code changes. */
const faultyLine = StateField.define({
  create: () => Decoration.none,
  update(marks, { effects, docChanged, newDoc }) {
    for (const { value: line } of effects.filter((effect) => effect.is(blame))) {
      if (!line || line < 1 || line > newDoc.lines) return Decoration.none;
      return Decoration.set(Decoration.line({ class: "cell-fault" }).range(newDoc.line(line).from));
    }
    return docChanged ? Decoration.none : marks;
  },
  provide: (field) => EditorView.decorations.from(field),
});

/**
 * @param {HTMLElement} parent It holds the plain listing, which the editor replaces on screen.
 * @param {string} code
 * @param {{label: string, onChange(code: string): unknown, onRun(): void}} options
 */
export function openEditor(parent, code, { label, onChange, onRun }) {
  const run = () => (onRun(), true);
  const scrolled = parent.querySelector("pre")?.scrollLeft ?? 0;
  parent.classList.add("editing");
  const view = new EditorView({
    parent,
    doc: code,
    extensions: [
      keymap.of([{ key: "Shift-Enter", run }, { key: "Mod-Enter", run }]),
      keymap.of([...defaultKeymap, ...historyKeymap, indentWithTab]),
      [pythonLanguage, syntaxHighlighting(colours), indentUnit.of("    "), indentOnInput()],
      [history(), lineNumbers(), bracketMatching(), faultyLine],
      EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
      EditorView.updateListener.of((update) => {
        if (update.docChanged) onChange(update.state.doc.toString());
        if (update.docChanged || update.selectionSet) view.setTabFocusMode(!view.hasFocus);
      }),
      // Someone who only tabs through the page passes by; Tab indents once they start to edit.
      EditorView.domEventObservers({ blur: () => view.setTabFocusMode(true) }),
    ],
  });
  view.setTabFocusMode(true);
  view.scrollDOM.scrollLeft = scrolled;
  return {
    /** @param {{x: number, y: number}} [point] */
    focus(point) {
      const anchor = (point && view.posAtCoords(point)) ?? view.state.selection.main.anchor;
      view.focus();
      view.dispatch({ selection: { anchor }, scrollIntoView: !point });
      view.setTabFocusMode(false);
    },
    /** @param {string} insert */
    setCode(insert) {
      if (insert === view.state.doc.toString()) return;
      const changes = { from: 0, to: view.state.doc.length, insert };
      view.dispatch({ changes, annotations: isolateHistory.of("full") });
    },
    /** @param {number | undefined} line */
    markLine: (line) => view.dispatch({ effects: blame.of(line) }),
  };
}

Object.assign(window, { labpressEditor: openEditor });
