package dev.tacit.sdk;

import org.jspecify.annotations.Nullable;

/**
 * The encrypted cube of one step of a prepared query.
 *
 * @param template the SQL of that step, which has no constant
 * @param layout dense, sliced, sparse or gated
 * @param bytes what the service stores of it
 * @param behind why no query reads it now; null if queries do
 */
public record PreparedCube(
    String id, String template, String layout, long bytes, @Nullable String behind) {}
