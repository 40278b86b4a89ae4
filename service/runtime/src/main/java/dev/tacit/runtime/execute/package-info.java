/** Runs circuits on the engine, and streams their chunks through it. */
package dev.tacit.runtime.execute;
