package dev.tacit.planner.sql;

import dev.tacit.planner.algebra.Block;
import dev.tacit.protocol.table.Column;
import java.util.List;
import java.util.Map;

/**
 * A query as one aggregation and the stages that follow it.
 *
 * @param aggregation its outputs are the group keys and then the aggregates
 * @param tables the version of each table that it reads
 */
public record Resolved(
    Block aggregation, List<Stage> stages, List<Column> columns, Map<String, Long> tables) {}
