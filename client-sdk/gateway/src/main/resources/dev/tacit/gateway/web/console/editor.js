import { chart, spreadsheet, table } from "./answer.js";
import { NoReply, call, reason } from "./api.js";
import { count, find, part, size } from "./dom.js";
import { drawing, templates } from "./plan.js";
import { showTables } from "./tables.js";

/** @import { Answer, Step } from "./api.js" */

const PATIENCE_MILLIS = 30_000;
const RETRY_MILLIS = 500;

/** @type {AbortController | undefined} */
let running;

export const cancel = () => running?.abort();

export async function run() {
  if (running) {
    return;
  }
  running = new AbortController();
  const [maxRows, maxRead] = ["max-rows", "max-read"].map((id) => find(id, HTMLInputElement).value).map((text) => (text ? Number(text) : null));
  const request = { sql: find("sql", HTMLTextAreaElement).value, maxRows, maxRead, verify: find("verify", HTMLInputElement).checked };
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
    const { seconds, rounds, bytesSent, bytesReceived, paths } = answer.stats;
    const taken = paths.length ? [`Path: ${[...new Set(paths)].join(", ")}.`] : [];
    const traffic = `${count(rounds, "round")}, ${size(bytesSent)} sent, ${size(bytesReceived)} received.`;
    const outcome = plan ? count(answer.rows.length, "row") : "Done";
    status = [`${outcome} in ${seconds.toFixed(2)} s;`, traffic, ...taken, ...answer.notes].join(" ");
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
  // The id is ours, so that a lost reply can be asked for, and a request that the browser repeats runs once.
  const id = crypto.randomUUID();
  await call("POST", `statements?id=${id}`, request).catch((failure) => {
    if (!(failure instanceof NoReply)) {
      throw failure;
    }
  });
  const path = `statements/${id}`;
  const poll = () => (cancelled.aborted ? call("DELETE", path) : call("GET", `${path}?wait=250`));
  for (let done = false; !done; ) {
    const state = await insist(poll, cancelled).catch((failure) => {
      throw outcomeUnknown(failure);
    });
    done = state.done;
    if (state.progress > 0) {
      find("progress", HTMLProgressElement).value = state.progress;
    }
  }
  return insist(() => call("GET", `${path}/result`), cancelled).catch((failure) => {
    throw failure instanceof NoReply ? outcomeUnknown(failure) : failure;
  });
}

/**
 * Repeats a request until the gateway replies, patience ends or the user cancels.
 *
 * @param {() => Promise<any>} ask
 * @param {AbortSignal} cancelled
 */
async function insist(ask, cancelled) {
  const deadline = Date.now() + PATIENCE_MILLIS;
  for (;;) {
    try {
      const reply = await ask();
      part("status").textContent = "Running…";
      return reply;
    } catch (failure) {
      if (!(failure instanceof NoReply) || cancelled.aborted || Date.now() > deadline) {
        throw failure;
      }
    }
    part("status").textContent = "Reconnecting…";
    await new Promise((resume) => setTimeout(resume, RETRY_MILLIS));
  }
}

/** @param {unknown} failure */
function outcomeUnknown(failure) {
  const forgotten = failure instanceof Error && failure.cause === "NOT_FOUND";
  const cause = forgotten ? "The gateway has no record of the statement." : reason(failure);
  return new Error(`${cause} A change may have been made, whole; look before you repeat it.`);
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
