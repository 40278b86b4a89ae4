import { find, part, showView } from "./dom.js";
import { kept } from "./store.js";

/** @import { Table } from "./api.js" */
/** @typedef {{sql: string, maxRows: number | null, maxRead: number | null, verify: boolean}} Request */

const { ace, trustedTypes } = /** @type {any} */ (globalThis);

// Ace empties its elements by assigning to innerHTML. No other markup passes.
trustedTypes?.createPolicy("default", { createHTML: (/** @type {string} */ text) => (text === "" ? text : null) });
ace.config.set("useStrictCSP", true);

/** @type {ReturnType<typeof kept<Request>>} */
const draft = kept(sessionStorage, "draft");

/** @type {{value: string, caption: string, meta: string, table: string, score: number}[]} */
let names = [];

const editor = ace.edit(part("sql"), {
  mode: "ace/mode/sql",
  minLines: 4,
  maxLines: 20,
  wrap: true,
  showGutter: false,
  showPrintMargin: false,
  highlightActiveLine: false,
  enableKeyboardAccessibility: true,
  enableBasicAutocompletion: true,
  enableLiveAutocompletion: true,
  liveAutocompletionThreshold: 2,
  textInputAriaLabel: "SQL",
  placeholder: "SELECT city, SUM(amount) FROM sales WHERE sold < '2024-04-01' GROUP BY city",
});
editor.renderer.setScrollMargin(6, 6);
editor.completers = [{ getCompletions: complete }];
editor.commands.addCommand({ name: "run", bindKey: { win: "Ctrl-Enter", mac: "Cmd-Enter" }, exec: submit });
// Tab takes the first completion. Enter starts a new line, unless the user has picked one.
ace.require("ace/autocomplete").Autocomplete.prototype.commands.Tab = () => {
  const { popup } = editor.completer;
  return editor.completer.insertMatch(popup.getData(Math.max(0, popup.getRow())));
};
editor.commands.on("afterExec", () => editor.completer && (editor.completer.autoSelect = false));
editor.on("change", () => draft.set(request()));
part("editor").onchange = () => draft.set(request());

function submit() {
  find("editor", HTMLFormElement).requestSubmit();
}

/**
 * The columns of the tables that the statement names come first.
 *
 * @param {unknown} _editor
 * @param {any} session
 * @param {{row: number, column: number}} place
 * @param {string} prefix
 * @param {(failure: null, completions: object[]) => void} give
 */
function complete(_editor, session, place, prefix, give) {
  const text = editor.getValue().toLowerCase();
  const keywords = session.getMode().getCompletions().map((/** @type {{value: string}} */ { value }) => ({ value: value.toUpperCase(), meta: "keyword" }));
  const all = [...names.map((name) => ({ ...name, score: text.includes(name.table) ? 2 : 1 })), ...keywords];
  const inText = /string|comment/.test(session.getTokenAt(place.row, place.column)?.type ?? "");
  give(null, inText ? [] : all.filter((one) => (one.caption ?? one.value).toLowerCase().startsWith(prefix.toLowerCase())));
}

/** @param {string} name */
export const quoted = (name) => `"${name.replaceAll('"', '""')}"`;

/** @param {Table[]} tables */
export function completeFrom(tables) {
  /** @type {(name: string, meta: string, table: string) => typeof names[number]} */
  const entry = (name, meta, table) => ({ value: /^[a-z_][\w.]*$/i.test(name) ? name : quoted(name), caption: name, meta, table: table.toLowerCase(), score: 0 });
  names = tables.flatMap((table) => [entry(table.name, "table", table.name), ...table.columns.map(({ name }) => entry(name, table.name, table.name))]);
}

/** @returns {Request} */
export function request() {
  const [maxRows, maxRead] = ["max-rows", "max-read"].map((id) => find(id, HTMLInputElement).value).map((text) => (text ? Number(text) : null));
  return { sql: editor.getValue(), maxRows, maxRead, verify: find("verify", HTMLInputElement).checked };
}

/**
 * Undo brings back what was there.
 *
 * @param {string} sql
 */
export function edit(sql) {
  showView("query");
  editor.setValue(sql, 1);
  editor.focus();
}

export async function restoreDraft() {
  const last = await draft.get();
  if (last) {
    find("max-rows", HTMLInputElement).value = String(last.maxRows ?? "");
    find("max-read", HTMLInputElement).value = String(last.maxRead ?? "");
    find("verify", HTMLInputElement).checked = last.verify;
    edit(last.sql);
  }
}
