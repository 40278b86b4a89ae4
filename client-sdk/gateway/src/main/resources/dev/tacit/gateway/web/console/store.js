// What the console keeps has constants in it, and a browser writes its storage to disk. So it is
// encrypted, under a secret that the gateway gives to a live session and that stays in memory.

import { call, token } from "./api.js";

const NONCE_BYTES = 12;
const encoder = new TextEncoder();

/** @type {Promise<{key: CryptoKey, owner: string}> | undefined} */
let derived;

/** Each write waits for the one before it. */
let queue = Promise.resolve();

async function derive() {
  const secret = await crypto.subtle.importKey("raw", encoder.encode((await call("GET", "session")).secret), "HKDF", false, ["deriveKey", "deriveBits"]);
  /** @param {string} use */
  const purpose = (use) => ({ name: "HKDF", hash: "SHA-256", salt: new Uint8Array(), info: encoder.encode(`tacit console ${use}`) });
  return {
    key: await crypto.subtle.deriveKey(purpose("key"), secret, { name: "AES-GCM", length: 256 }, false, ["encrypt", "decrypt"]),
    owner: `tacit-${toText(await crypto.subtle.deriveBits(purpose("name"), secret, 96))}-`,
  };
}

const keys = () => derived ?? Promise.reject(new Error("Sign in first."));

/** Comes before anything is read or written. */
export const unlock = () => (derived = derive());

/** @param {ArrayBuffer} bytes */
const toText = (bytes) => btoa(Array.from(new Uint8Array(bytes), (byte) => String.fromCharCode(byte)).join(""));

/** @param {string} text */
const toBytes = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));

/**
 * @template T
 * @param {Storage} storage
 * @param {string} name
 */
export function kept(storage, name) {
  return {
    /** @returns {Promise<T | null>} */
    async get() {
      await queue;
      const { key, owner } = await keys();
      try {
        const [iv, sealed] = (storage.getItem(owner + name) ?? "").split(".").map(toBytes);
        return JSON.parse(new TextDecoder().decode(await crypto.subtle.decrypt({ name: "AES-GCM", iv }, key, sealed)));
      } catch {
        return null;
      }
    },

    /** @param {T | null} value */
    set(value) {
      queue = queue.then(async () => {
        const { key, owner } = await keys();
        const iv = crypto.getRandomValues(new Uint8Array(NONCE_BYTES));
        const sealed = await crypto.subtle.encrypt({ name: "AES-GCM", iv }, key, encoder.encode(JSON.stringify(value)));
        storage.removeItem(owner + name);
        if (value !== null && token.get()) {
          storage.setItem(owner + name, `${toText(iv.buffer)}.${toText(sealed)}`);
        }
      }).catch(() => {
        // The storage is full, and the work goes on without it.
      });
      return queue;
    },
  };
}

/** Ends the session, and deletes all that was kept. It gives the name that other tabs know the user by. */
export async function forget() {
  const { owner } = await keys().catch(() => ({ owner: "tacit-" }));
  const bearer = token.get();
  token.forget();
  // A gateway that cannot be reached has stopped, or ends the session when it has lain idle.
  await call("DELETE", "session", undefined, { bearer }).catch(() => null);
  await queue;
  for (const storage of [localStorage, sessionStorage]) {
    Object.keys(storage).filter((name) => name.startsWith(owner)).forEach((name) => storage.removeItem(name));
  }
  return owner;
}

/** @param {string} name as {@link forget} gives it */
export const isOwner = async (name) => token.get() !== null && (await keys()).owner === name;
