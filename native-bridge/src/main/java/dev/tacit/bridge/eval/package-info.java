/** Runs circuits in the engine. No secret key reaches it. */
package dev.tacit.bridge.eval;
