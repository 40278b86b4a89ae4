import { call, reason } from "./api.js";
import { button, count, element, find, part } from "./dom.js";
import { completeFrom, edit, quoted } from "./editor.js";

/** @import { Table } from "./api.js" */

let writer = false;

/** @param {boolean} may whether the user may make and drop tables */
export const setWriter = (may) => (writer = may);

export async function showTables() {
  try {
    /** @type {{tables: Table[]}} */
    const { tables } = await call("GET", "tables");
    part("tables").replaceChildren(...(tables.length ? tables.map(entry) : [element("p", "faint", "None yet.")]));
    part("views").hidden = !writer && !tables.some((table) => table.writable);
    completeFrom(tables);
  } catch (failure) {
    part("tables").replaceChildren(element("p", "error", reason(failure)), button("Try again", showTables));
  }
}

/** @param {Table} table */
function entry(table) {
  const columns = table.columns.map(({ name, type }) => element("li", "", name, element("span", "faint", type)));
  const facts = element("span", "faint", ` ${table.kind}, ${count(table.rows, "row")}`);
  const name = table.name.split(".").map(quoted).join(".");
  /** @param {string} sql */
  const run = (sql) => () => {
    edit(sql);
    find("editor", HTMLFormElement).requestSubmit();
  };
  const actions = [button("Show rows", run(`SELECT * FROM ${name} LIMIT 200`)), ...(writer ? [button("Drop", run(`DROP TABLE ${name}`))] : [])];
  return element("details", "", element("summary", "", table.name, facts), element("ul", "", ...columns), element("div", "bar", ...actions));
}
