/** @typedef {string | number | boolean | null} Value */
/** @typedef {{name: string, type: string}} Column */
/** @typedef {{seconds: number, rounds: number, bytesSent: number, bytesReceived: number, paths: string[]}} Stats */
/** @typedef {{columns: Column[], rows: Value[][], notes: string[], stats: Stats}} Answer */
/** @typedef {{name: string, kind: string, rows: number, columns: Column[], writable: boolean}} Table */
/** @typedef {{strategy: string, parameters: string, depth: number, requestBytes: number, replyBytes: number}} Round */
/** @typedef {{template: string, path: string, rounds: Round[], clientLearns: string[]}} Step */

const TOKEN = "tacit-token";

/** The session's, and never the user's own. It is no cookie, so no other page can make the browser send it. */
export const token = {
  get: () => sessionStorage.getItem(TOKEN),
  /** @param {string} value */
  set: (value) => sessionStorage.setItem(TOKEN, value),
  forget: () => sessionStorage.removeItem(TOKEN),
};

/** No reply came from the gateway, so the request may or may not have taken effect. */
export class NoReply extends Error {
  constructor() {
    super("The gateway cannot be reached. Check that it runs.");
  }
}

/**
 * Fails with the gateway's message. A refused token also raises "refused" on the window.
 *
 * @param {string} method
 * @param {string} path
 * @param {object} [body] a file, or what to send as JSON
 * @param {{signal?: AbortSignal, sent?: (share: number) => void, bearer?: string | null}} [options]
 * @returns {Promise<any>}
 */
export async function call(method, path, body, { signal, sent, bearer = token.get() } = {}) {
  // Unlike fetch, it tells how much of a file has gone.
  const request = new XMLHttpRequest();
  request.open(method, `v1/${path}`);
  request.responseType = "json";
  request.setRequestHeader("Authorization", `Bearer ${encodeURIComponent(bearer ?? "")}`);
  request.setRequestHeader("Tacit-Interface", "console");
  request.upload.onprogress = (event) => sent?.(event.loaded / event.total);
  signal?.addEventListener("abort", () => request.abort());
  await new Promise((ended) => {
    request.onloadend = ended;
    request.send(body instanceof File ? body : JSON.stringify(body));
  });
  const { status, response } = request;
  // A proxy's page of error is no reply either.
  if (!response || (status >= 400 && !response.code)) {
    throw new NoReply();
  }
  if (status === 401) {
    dispatchEvent(new CustomEvent("refused", { detail: response.detail }));
  }
  if (status >= 400) {
    throw new Error(response.detail, { cause: response.code });
  }
  return response;
}

/** @param {unknown} failure */
export const reason = (failure) => (failure instanceof Error ? failure.message : String(failure));

/** @param {number} millis */
export const pause = (millis) => new Promise((resume) => setTimeout(resume, millis));
