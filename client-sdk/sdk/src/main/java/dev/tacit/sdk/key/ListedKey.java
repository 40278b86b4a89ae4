package dev.tacit.sdk.key;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * What a keyring tells of a key without opening it.
 *
 * @param id empty for a query key that is unreadable
 * @param protection null if the file is unreadable
 */
public record ListedKey(
    String id,
    String ring,
    boolean forTables,
    boolean current,
    Protection.@Nullable Kind protection,
    Path file) {}
