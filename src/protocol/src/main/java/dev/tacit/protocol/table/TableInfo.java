package dev.tacit.protocol.table;

import java.util.List;

/**
 * One immutable version of a table.
 *
 * @param version unique across all tables, so a table made again never repeats one
 */
public record TableInfo(String name, long version, long rows, List<Column> columns) {}
