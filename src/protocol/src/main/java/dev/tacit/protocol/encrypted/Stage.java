package dev.tacit.protocol.encrypted;

import org.jspecify.annotations.Nullable;

/**
 * A manifest that is to become a table's version.
 *
 * @param base the version, committed or staged, of which it keeps blobs
 */
public record Stage(Manifest manifest, @Nullable Long base) {}
