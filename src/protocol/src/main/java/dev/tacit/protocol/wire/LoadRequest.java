package dev.tacit.protocol.wire;

import dev.tacit.protocol.table.LoadMode;
import dev.tacit.protocol.table.Policy;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Loads a public table from a Parquet file that was uploaded in parts.
 *
 * @param parts the ids of the blobs, in the file's order
 */
public record LoadRequest(
    String table, LoadMode mode, @Nullable String batchId, Policy policy, List<String> parts) {}
