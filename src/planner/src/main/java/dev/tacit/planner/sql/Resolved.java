package dev.tacit.planner.sql;

import dev.tacit.planner.algebra.Block;
import dev.tacit.protocol.table.Column;
import java.util.List;
import java.util.Map;

/**
 * A query as relational algebra.
 *
 * @param tables the version of each table that it reads
 */
public record Resolved(Block block, List<Column> columns, Map<String, Long> tables) {}
