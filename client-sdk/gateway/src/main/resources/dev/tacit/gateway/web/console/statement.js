import { showAnswer } from "./answer.js";
import { NoReply, call, pause, reason } from "./api.js";
import { agrees, count, find, part, size } from "./dom.js";
import { request } from "./editor.js";
import { remember } from "./history.js";
import { drawing, templates } from "./plan.js";
import { kept } from "./store.js";
import { showTables } from "./tables.js";

/** @import { Answer, Step } from "./api.js" */
/** @typedef {{id: string, sql: string, changes: boolean, steps: Step[] | null}} Started */

const PATIENCE_MILLIS = 30_000;
const RETRY_MILLIS = 500;

/** @type {ReturnType<typeof kept<Started>>} */
const unfinished = kept(sessionStorage, "running");

/** @type {AbortController | undefined} */
let running;

export const cancel = () => running?.abort();

export async function run() {
  const asked = request();
  if (running || !asked.sql.trim()) {
    return;
  }
  await show(async (cancelled) => {
    await remember(asked.sql);
    const { kind, removes } = await call("POST", "outline", asked);
    if (removes.length && !(await agrees(`Delete ${removes.join(" and ")}?`, "Delete"))) {
      return "Nothing was changed.";
    }
    const changes = kind !== "QUERY";
    // First, so that no request depends on how the query ends. The run reports any fault in it.
    const plan = changes ? null : await call("POST", "explain", asked, { signal: cancelled }).catch(() => null);
    if (cancelled.aborted) {
      throw new Error("The statement was cancelled.");
    }
    // The id is ours, so that a lost reply can be asked for, and a request that the browser repeats runs once.
    const started = { id: crypto.randomUUID(), sql: asked.sql, changes, steps: plan?.steps ?? null };
    await unfinished.set(started);
    await call("POST", `statements?id=${started.id}`, asked).catch((failure) => {
      if (!(failure instanceof NoReply)) {
        throw failure;
      }
    });
    return follow(started, cancelled);
  });
}

/** Takes up the statement that was running when the page was loaded again. It is never sent again. */
export async function resume() {
  const started = await unfinished.get();
  if (started) {
    await show((cancelled) => follow(started, cancelled));
  }
}

/** @param {(cancelled: AbortSignal) => Promise<string>} work gives the line of status */
async function show(work) {
  running = new AbortController();
  part("error").textContent = "";
  part("answer").hidden = part("sides").hidden = true;
  showBusy(true, "Planning…");
  let status = "";
  let failure = "";
  try {
    status = await work(running.signal);
  } catch (thrown) {
    failure = reason(thrown);
  }
  await unfinished.set(null);
  running = undefined;
  part("error").textContent = failure;
  showBusy(false, status);
}

/**
 * @param {Started} started
 * @param {AbortSignal} cancelled
 */
async function follow(started, cancelled) {
  part("status").textContent = "Running…";
  if (started.steps) {
    showPlan(started.sql, started.steps);
  }
  // A change lists the tables again however it ends, or the service would learn that it failed.
  const answer = await awaitAnswer(started, cancelled).finally(() => started.changes && showTables());
  showAnswer(answer);
  const { seconds, rounds, bytesSent, bytesReceived, paths } = answer.stats;
  const taken = paths.length ? [`Path: ${[...new Set(paths)].join(", ")}.`] : [];
  const traffic = `${count(rounds, "round")}, ${size(bytesSent)} sent, ${size(bytesReceived)} received.`;
  const outcome = started.changes ? "Done" : count(answer.rows.length, "row");
  return [`${outcome} in ${seconds.toFixed(2)} s;`, traffic, ...taken, ...answer.notes].join(" ");
}

/**
 * @param {Started} started
 * @param {AbortSignal} cancelled
 * @returns {Promise<Answer>}
 */
async function awaitAnswer({ id, changes }, cancelled) {
  const path = `statements/${id}`;
  /** @param {unknown} failure */
  const lost = (failure) => {
    const forgotten = failure instanceof Error && failure.cause === "NOT_FOUND";
    const cause = forgotten ? "The gateway has no record of the statement; it may have restarted." : reason(failure);
    return new Error(`${cause} ${changes ? "The change may have been made, whole; look before you repeat it." : "Run the query again."}`);
  };
  const poll = () => (cancelled.aborted ? call("DELETE", path) : call("GET", `${path}?wait=250`));
  for (let done = false; !done; ) {
    const state = await insist(poll, cancelled).catch((failure) => {
      throw lost(failure);
    });
    done = state.done;
    if (state.progress > 0) {
      find("progress", HTMLProgressElement).value = state.progress;
    }
  }
  return insist(() => call("GET", `${path}/result`), cancelled).catch((failure) => {
    throw failure instanceof NoReply ? lost(failure) : failure;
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
    await pause(RETRY_MILLIS);
  }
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
