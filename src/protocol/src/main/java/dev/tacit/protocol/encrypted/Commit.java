package dev.tacit.protocol.encrypted;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Makes an upload the next version of a table, if nothing that it was built on has changed.
 *
 * @param replaces the table's present version, or null if there must be no such table
 * @param peers the version of every other table that shares a domain with it
 */
public record Commit(Manifest manifest, @Nullable Long replaces, Map<String, Long> peers) {}
