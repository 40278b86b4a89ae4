import { button, element, part } from "./dom.js";
import { edit } from "./editor.js";
import { kept } from "./store.js";

const MOST_STATEMENTS = 100;

/** A hundred of these fit a browser's storage. */
const LONGEST_STATEMENT = 10_000;

/** @type {ReturnType<typeof kept<string[]>>} */
const history = kept(localStorage, "history");

export async function showHistory() {
  const entries = ((await history.get()) ?? []).map((sql) => Object.assign(button(sql, () => edit(sql)), { title: sql }));
  part("history").replaceChildren(...(entries.length ? entries : [element("p", "faint", "Statements that you run are listed here.")]));
}

/** @param {string} sql */
export async function remember(sql) {
  if (sql.length <= LONGEST_STATEMENT) {
    const others = ((await history.get()) ?? []).filter((one) => one !== sql);
    await history.set([sql, ...others].slice(0, MOST_STATEMENTS));
    await showHistory();
  }
}

export async function clearHistory() {
  await history.set(null);
  await showHistory();
}
