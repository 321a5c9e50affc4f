import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { yaml } from "@codemirror/lang-yaml";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { lintGutter } from "@codemirror/lint";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const colour = (name: string) => `var(--color-${name})`;

const highlighting = HighlightStyle.define([
  { tag: tags.definition(tags.propertyName), color: colour("accent") },
  { tag: tags.string, color: colour("active") },
  { tag: tags.labelName, color: colour("doubt") },
  { tag: [tags.comment, tags.punctuation], color: colour("muted") },
]);

const theme = EditorView.theme({
  "&": { height: "100%" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "inherit", lineHeight: "1.6" },
  ".cm-content": { padding: "8px 0", caretColor: colour("ink") },
  ".cm-gutters": { background: colour("surface"), color: colour("muted"), border: "none" },
  ".cm-lineNumbers .cm-gutterElement": { paddingLeft: "12px" },
  ".cm-lint-marker": { width: "10px", height: "10px", marginTop: "3px" },
  ".cm-specialChar": { color: colour("stopped") },
  ".cm-tooltip": {
    background: colour("sunken"),
    border: `1px solid ${colour("line-strong")}`,
    maxWidth: "32rem",
  },
});

// Tab is left to move the focus, as it does everywhere else.
export const editorSetup = (readOnly: boolean): Extension => [
  lineNumbers(),
  lintGutter(),
  history(),
  highlightSpecialChars(),
  keymap.of([...defaultKeymap, ...historyKeymap]),
  yaml(),
  syntaxHighlighting(highlighting),
  theme,
  EditorView.lineWrapping,
  EditorState.readOnly.of(readOnly),
  EditorView.contentAttributes.of({ "aria-label": "Policy source", tabindex: "0" }),
];
