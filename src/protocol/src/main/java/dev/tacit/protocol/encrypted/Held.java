package dev.tacit.protocol.encrypted;

import dev.tacit.protocol.table.Snapshot;

/**
 * A new reader.
 *
 * @param snapshot the ends of its tables' logs at one moment, and the cubes of those tables; or if
 *     it holds every table, their listing
 */
public record Held(String id, Snapshot snapshot) {}
