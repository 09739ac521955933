import "prosemirror-example-setup/style/style.css";
import "prosemirror-menu/style/menu.css";
import "prosemirror-view/style/prosemirror.css";
import { javascript } from "@codemirror/lang-javascript";
import { EditorView as CodeView, basicSetup } from "codemirror";
import { exampleSetup } from "prosemirror-example-setup";
import { schema } from "prosemirror-schema-basic";
import { EditorState } from "prosemirror-state";
import { EditorView } from "prosemirror-view";
import { main, show } from "./state.mjs";

const paragraph = schema.node("paragraph", null, schema.text("Green tea is best"));
const letter = new EditorView(main, {
  state: EditorState.create({ doc: schema.node("doc", null, paragraph), plugins: exampleSetup({ schema }) }),
  attributes: { role: "textbox", "aria-label": "Letter", style: "min-height: 160px; font: 20px/24px monospace" },
  dispatchTransaction(change) {
    letter.updateState(letter.state.apply(change));
    show("letter", letter.state.doc.toString());
  },
});

export const code = new CodeView({
  parent: main,
  doc: "const teas = [];\n",
  extensions: [
    basicSetup,
    javascript(),
    CodeView.contentAttributes.of({ "aria-label": "Code" }),
    CodeView.theme({ ".cm-content": { minHeight: "160px" } }),
    CodeView.updateListener.of(({ state }) => show("code", state.doc.toString())),
  ],
});
