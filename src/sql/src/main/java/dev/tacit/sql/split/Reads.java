package dev.tacit.sql.split;

import dev.tacit.protocol.encrypted.TableShape;
import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Typing;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Hands the sources that are read whole to the client, before the rest is split. Each table is one
 * step, with the columns that any of those sources name and no condition.
 */
public final class Reads {
  private final Map<Integer, TableInfo> sources = new LinkedHashMap<>();
  private final Map<TableInfo, List<Column>> columns = new LinkedHashMap<>();
  private final Map<TableInfo, Integer> numbers = new HashMap<>();

  public Reads(Block query, Set<Integer> read) {
    query
        .leaves()
        .forEach(
            leaf -> {
              if (leaf instanceof Block.Stored stored && read.contains(stored.id())) {
                sources.put(stored.id(), stored.table());
              }
            });
    Set<List<?>> named =
        query
            .walk()
            .filter(Expr.ColumnRef.class::isInstance)
            .map(Expr.ColumnRef.class::cast)
            .filter(column -> sources.containsKey(column.source()))
            .map(column -> List.of(table(column), column.name()))
            .collect(Collectors.toSet());
    for (TableInfo table : sources.values()) {
      columns.put(
          table,
          Stream.concat(table.columns().stream(), Stream.of(TableShape.ROW_NUMBER))
              .filter(column -> named.contains(List.of(table, column.name())))
              .toList());
    }
  }

  /** Those that are read of each table. */
  public Map<TableInfo, List<Column>> columns() {
    return columns;
  }

  /** The query on the rows of the steps that it adds. */
  Block apply(Block query, Steps steps) {
    columns.forEach(
        (table, read) -> {
          int id = steps.newSource();
          List<Expr> outputs =
              read.stream()
                  .<Expr>map(
                      column ->
                          new Expr.ColumnRef(
                              id, column.name(), column.type(), column.nullable(), false))
                  .toList();
          Block block =
              new Block.Stored(id, table)
                  .alone()
                  .select(outputs.isEmpty() ? List.of(Typing.integer(1)) : outputs);
          numbers.put(table, steps.add(TemplateWriter.rows(block, Step.Rows.WHOLE_TABLE, false)));
        });
    return columns.isEmpty() ? query : block(query);
  }

  private Block block(Block block) {
    return block.withFrom(new Block.Unit(0)).map(this::expression).withFrom(source(block.from()));
  }

  private Block.Source source(Block.Source source) {
    if (source instanceof Block.Joined join) {
      return new Block.Joined(
          join.kind(),
          source(join.left()),
          source(join.right()),
          join.on().stream().map(this::expression).toList());
    }
    return source instanceof Block.Stored stored && sources.containsKey(stored.id())
        ? new Block.Fetched(stored.id(), Objects.requireNonNull(numbers.get(stored.table())), false)
        : source.map(this::expression, this::block);
  }

  private Expr expression(Expr value) {
    if (value instanceof Expr.ColumnRef column && sources.containsKey(column.source())) {
      int index =
          Objects.requireNonNull(columns.get(table(column))).stream()
              .map(Column::name)
              .toList()
              .indexOf(column.name());
      return Expr.ColumnRef.to(column.source(), index, column);
    }
    Expr mapped = value.map(this::expression);
    return mapped instanceof Expr.Subquery subquery ? subquery.on(block(subquery.block())) : mapped;
  }

  private TableInfo table(Expr.ColumnRef column) {
    return Objects.requireNonNull(sources.get(column.source()));
  }
}
