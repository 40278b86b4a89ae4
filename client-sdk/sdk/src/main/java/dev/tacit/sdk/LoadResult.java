package dev.tacit.sdk;

import dev.tacit.protocol.table.Column;
import java.util.List;

/**
 * The outcome of a load.
 *
 * @param rows those of the file; 0 if an encrypted table already had the batch
 * @param columns the table's after the load; for a dry run, the file's
 * @param applied false for a dry run, and for a batch that the table already had
 * @param notes what was assumed, skipped, rounded or renamed; they may quote values of the file
 */
public record LoadResult(long rows, List<Column> columns, boolean applied, List<String> notes) {}
