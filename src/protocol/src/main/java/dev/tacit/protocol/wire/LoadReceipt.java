package dev.tacit.protocol.wire;

import dev.tacit.protocol.table.TableInfo;

/**
 * The outcome of a load.
 *
 * @param applied false if the table already had this batch
 */
public record LoadReceipt(TableInfo table, boolean applied) {}
