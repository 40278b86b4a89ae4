import { chart, spreadsheet, table } from "./answer.js";
import { call, reason } from "./api.js";
import { count, find, part, size } from "./dom.js";
import { drawing, templates } from "./plan.js";
import { showTables } from "./tables.js";

/** @import { Answer, Step } from "./api.js" */

/** @type {AbortController | undefined} */
let running;

export const cancel = () => running?.abort();

export async function run() {
  if (running) {
    return;
  }
  running = new AbortController();
  const cap = find("max-rows", HTMLInputElement).value;
  const request = { sql: find("sql", HTMLTextAreaElement).value, maxRows: cap ? Number(cap) : null };
  part("error").textContent = "";
  part("answer").hidden = part("sides").hidden = true;
  showBusy(true, "Planning…");
  let status = "";
  try {
    // First, so that no request depends on how the query ends. The run reports any fault in it.
    const plan = await call("POST", "explain", request, running.signal).catch(() => null);
    if (running.signal.aborted) {
      throw new Error("The statement was cancelled.");
    }
    if (plan) {
      showPlan(request.sql, plan.steps);
    }
    // A change lists the tables again however it ends, or the service would learn that it failed.
    const answer = await execute(request, running.signal).finally(() => plan || showTables());
    const { seconds, rounds, bytesSent, bytesReceived } = answer.stats;
    const traffic = `${count(rounds, "round")}, ${size(bytesSent)} sent, ${size(bytesReceived)} received.`;
    const outcome = plan ? count(answer.rows.length, "row") : "Done";
    status = [`${outcome} in ${seconds.toFixed(2)} s;`, traffic, ...answer.notes].join(" ");
    showAnswer(answer);
  } catch (failure) {
    part("error").textContent = reason(failure);
  } finally {
    running = undefined;
    showBusy(false, status);
  }
}

/**
 * @param {object} request
 * @param {AbortSignal} cancelled
 * @returns {Promise<Answer>}
 */
async function execute(request, cancelled) {
  part("status").textContent = "Running…";
  let state = await call("POST", "statements", request);
  const path = `statements/${state.id}`;
  while (!state.done) {
    state = await (cancelled.aborted ? call("DELETE", path) : call("GET", `${path}?wait=250`));
    if (state.progress > 0) {
      find("progress", HTMLProgressElement).value = state.progress;
    }
  }
  return call("GET", `${path}/result`);
}

/**
 * @param {boolean} busy
 * @param {string} status
 */
function showBusy(busy, status) {
  find("run", HTMLButtonElement).disabled = busy;
  find("cancel", HTMLButtonElement).disabled = part("progress").hidden = !busy;
  part("progress").removeAttribute("value");
  part("status").textContent = status;
}

/**
 * @param {string} sql
 * @param {Step[]} steps
 */
function showPlan(sql, steps) {
  part("asked").textContent = sql;
  part("seen").replaceChildren(...templates(steps));
  part("plan").replaceChildren(...drawing(steps));
  part("sides").hidden = false;
}

/** @param {Answer} answer */
function showAnswer(answer) {
  part("rows").replaceChildren(...table(answer));
  part("chart").replaceChildren(...chart(answer));
  part("export").onclick = () => {
    const link = document.createElement("a");
    link.href = URL.createObjectURL(spreadsheet(answer));
    link.download = "answer.csv";
    link.click();
    URL.revokeObjectURL(link.href);
  };
  part("answer").hidden = false;
}
