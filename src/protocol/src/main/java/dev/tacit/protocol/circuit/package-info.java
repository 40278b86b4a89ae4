/** Circuits and rings, as the engine takes them. */
package dev.tacit.protocol.circuit;
