package dev.tacit.sdk.change;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.tacit.files.RowTables;
import dev.tacit.planner.prepared.CubeCells;
import dev.tacit.planner.prepared.CubeTemplate;
import dev.tacit.planner.scan.plan.StepPlan;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.limit.ByteSizes;
import dev.tacit.protocol.limit.Deadline;
import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.protocol.table.Values;
import dev.tacit.sdk.scan.ReadRows;
import dev.tacit.sdk.vault.Coding;
import dev.tacit.sdk.vault.OpenTable;
import dev.tacit.sdk.vault.Scratch;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.split.Reads;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The stored rows of some tables, for computing cubes. Their sealed columns are downloaded once,
 * all when the first cube needs any, and are opened only in memory.
 */
final class CubeSources implements AutoCloseable {
  /** Past this, sealed pages wait in a file. */
  private static final long SEALED_MEMORY = 1 << 26;

  /** About what the database takes for a value beside its stored bytes. */
  private static final int BYTES_PER_VALUE = 12;

  private final Workspace work;
  private final boolean several;
  private final Map<String, Set<String>> columns = new TreeMap<>();
  private final Map<String, Supplier<String>> relations = new HashMap<>();
  private final Scratch scratch = new Scratch(SEALED_MEMORY);
  private @Nullable RowTables database;

  /** For holding tables that several cubes read. One that does not fit is opened again for each. */
  private long room = RowTables.MEMORY_BYTES / 4;

  /** For the tables and the columns that those queries name. */
  CubeSources(Workspace work, List<Block> queries) {
    this.work = work;
    this.several = queries.size() > 1;
    for (Block query : queries) {
      columnsOf(query)
          .forEach(
              (table, named) ->
                  columns.computeIfAbsent(table, absent -> new LinkedHashSet<>()).addAll(named));
    }
  }

  private static Map<String, List<String>> columnsOf(Block query) {
    Map<String, List<String>> named = new TreeMap<>();
    new Reads(query, query.leaves().map(Block.Leaf::id).collect(Collectors.toSet()))
        .columns()
        .forEach(
            (table, read) -> named.put(table.name(), read.stream().map(Column::name).toList()));
    return named;
  }

  /** What a step of that template would read without a cube. */
  List<StepPlan.Read> readsOf(CubeTemplate template) {
    return columnsOf(template.whole()).entrySet().stream()
        .map(table -> StepPlan.Read.of(work.open(table.getKey()).shape, table.getValue().stream()))
        .toList();
  }

  CubeCells cells(CubeTemplate template) {
    RowTables tables = database == null ? download() : database;
    Map<String, String> sql =
        Maps.toMap(
            Lists.transform(template.tables, TableInfo::name),
            name -> requireNonNull(relations.get(name)).get());
    return Deadline.cancellable(
        work.activity::checkWanted,
        () ->
            tables.run(
                statement ->
                    CubeCells.read(
                        template, statement, table -> requireNonNull(sql.get(table.name())))));
  }

  private RowTables download() {
    RowTables tables = new RowTables(CubeCells.FUNCTIONS);
    database = tables;
    columns.forEach(
        (name, named) -> {
          TableInfo listed = work.listed(name);
          if (listed.encryption() != null && !listed.view()) {
            OpenTable table = work.open(name).withoutLog();
            // The database has no table without a column.
            StepPlan.Read read =
                StepPlan.Read.of(
                    table.shape,
                    named.isEmpty() ? Stream.of(table.shape.stored(0).name()) : named.stream());
            work.progress.note("Reading " + ByteSizes.text(read.bytes()) + " of " + name + ".");
            Supplier<List<List<@Nullable Object>>> rows = ReadRows.download(read, table, scratch);
            relations.put(name, Suppliers.memoize(() -> relation(tables, table, read, rows.get())));
          }
        });
    return tables;
  }

  private String relation(
      RowTables tables, OpenTable table, StepPlan.Read read, List<List<@Nullable Object>> rows) {
    List<Column> typed =
        read.columns().stream().map(column -> held(table.outline(column))).toList();
    String relation =
        typed.stream()
            .map(CubeCells::column)
            .collect(
                Collectors.joining(
                    ", ",
                    "(SELECT ",
                    " FROM " + tables.stream(typed, rows, work.activity::checkWanted) + ")"));
    long bytes = read.bytes() + (long) BYTES_PER_VALUE * rows.size() * typed.size();
    if (!several || bytes > room) {
      return relation;
    }
    room -= bytes;
    return tables.hold(relation);
  }

  /** A NUMERIC is held with the digits that its values have. */
  private static Column held(Coding coding) {
    Column column = coding.shape().column();
    if (column.type().floating() || column.type().precision() <= DataType.MAX_PRECISION) {
      return new Column(column.name(), column.type().carrier(), true);
    }
    int scale = Values.shortest(coding.step()).scale();
    if (scale >= DataType.MAX_PRECISION
        || coding
            .extremes()
            .anyMatch(
                value -> value.precision() - value.scale() + scale > DataType.MAX_PRECISION)) {
      throw new TacitException(
          ErrorCode.LIMIT_EXCEEDED,
          "Column "
              + column.name()
              + " spans over "
              + DataType.MAX_PRECISION
              + " digits. Give it a type such as DECIMAL(38,10), with ALTER TABLE.");
    }
    return new Column(column.name(), DataType.decimal(DataType.MAX_PRECISION, scale), true);
  }

  @Override
  public void close() {
    try (scratch) {
      if (database != null) {
        database.close();
      }
    }
  }
}
