/** @typedef {string | number | boolean | null} Value */
/** @typedef {{name: string, type: string}} Column */
/** @typedef {{seconds: number, rounds: number, bytesSent: number, bytesReceived: number, paths: string[]}} Stats */
/** @typedef {{columns: Column[], rows: Value[][], notes: string[], stats: Stats}} Answer */
/** @typedef {{name: string, kind: string, rows: number, columns: Column[]}} Table */
/** @typedef {{strategy: string, parameters: string, depth: number, requestBytes: number, replyBytes: number}} Round */
/** @typedef {{template: string, path: string, rounds: Round[], clientLearns: string[]}} Step */

const TOKEN = "tacit-token";

/** The token lasts as long as the tab. It is no cookie, so no other page can make the browser send it. */
export const token = {
  get: () => sessionStorage.getItem(TOKEN),
  /** @param {string} value */
  set: (value) => sessionStorage.setItem(TOKEN, value),
  forget: () => sessionStorage.removeItem(TOKEN),
};

/** No reply came from the gateway, so the request may or may not have taken effect. */
export class NoReply extends Error {}

/**
 * Fails with the gateway's message. A refused token also raises "refused" on the window.
 *
 * @param {string} method
 * @param {string} path
 * @param {object} [body] a file, or what to send as JSON
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>}
 */
export async function call(method, path, body, signal) {
  let response;
  let reply;
  try {
    response = await fetch(`v1/${path}`, {
      method,
      signal,
      headers: { Authorization: `Bearer ${token.get()}` },
      body: body instanceof File ? body : JSON.stringify(body),
    });
    reply = await response.json();
  } catch {
    // A proxy's page of error is no reply either.
  }
  if (!response || !reply || !(response.ok || reply.code)) {
    throw new NoReply(signal?.aborted ? "Cancelled." : "The gateway cannot be reached. Check that it runs.");
  }
  if (response.status === 401) {
    dispatchEvent(new CustomEvent("refused", { detail: reply.detail }));
  }
  if (!response.ok) {
    throw new Error(reply.detail, { cause: reply.code });
  }
  return reply;
}

/** @param {unknown} failure */
export const reason = (failure) => (failure instanceof Error ? failure.message : String(failure));
