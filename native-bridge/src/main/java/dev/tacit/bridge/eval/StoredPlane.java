package dev.tacit.bridge.eval;

/**
 * Where a plane of an encrypted table is.
 *
 * @param tag what its header must say of its place
 * @param label names its chunk if it is damaged
 */
public record StoredPlane(String file, long offset, long tag, String label) {}
