package dev.tacit.sdk.change;

import org.jspecify.annotations.Nullable;

/**
 * A prepared cube.
 *
 * @param bytes of all its blobs
 * @param behind why no query reads it now, if none does
 */
public record ListedCube(
    String id, String template, String layout, long bytes, @Nullable String behind) {}
