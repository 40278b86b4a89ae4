package dev.tacit.planner.prepared;

import dev.tacit.planner.cube.CellTable;
import dev.tacit.planner.cube.CubeReader;
import dev.tacit.planner.cube.DuckDbTypes;
import dev.tacit.planner.cube.ZoneFunctions;
import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sql.algebra.Evaluator;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.SqlWriter;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntToLongFunction;
import java.util.function.LongBinaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The cells of a template in the clear, on the client that prepares its cube. */
public final class CubeCells {
  /** The functions that the database must have, by name. */
  public static final Map<String, LongBinaryOperator> FUNCTIONS = ZoneFunctions.ALL;

  private static final int WORD_BITS = Integer.SIZE;

  public final CubeTemplate template;
  final CellTable cells;

  private CubeCells(CubeTemplate template, CellTable cells) {
    this.template = template;
    this.cells = cells;
  }

  /**
   * {@code relations} gives the SQL that reads each table, with its columns as {@link #column} has
   * them.
   */
  public static CubeCells read(
      CubeTemplate template, Statement database, Function<TableInfo, String> relations)
      throws SQLException {
    return new CubeCells(template, CubeReader.cells(template.cellQuery(), database, relations));
  }

  /** The output of a relation for one of its table's columns. */
  public static String column(Column stored) {
    return DuckDbTypes.read(SqlWriter.name(stored.name()), stored.type())
        + " AS "
        + SqlWriter.name(stored.name());
  }

  /** The cells that {@link #records} gave, after their one table has gained and lost those rows. */
  public static CubeCells changed(
      CubeTemplate template,
      CubeSizes sizes,
      CubeOutline outline,
      byte[] records,
      Iterable<List<@Nullable Object>> added,
      Iterable<List<@Nullable Object>> removed) {
    CellTable.Builder cells = template.newCells();
    CellRecords codec = new CellRecords(sizes);
    IntBuffer all = ByteBuffer.wrap(records).asIntBuffer();
    for (int first = 0; first < all.limit(); first += codec.words(WORD_BITS)) {
      int start = first;
      IntToLongFunction words = word -> Integer.toUnsignedLong(all.get(start + word));
      List<@Nullable Object> values = new ArrayList<>();
      for (int column = 0; column < template.columns.size(); column++) {
        values.add(outline.value(column, codec.position(column, words, WORD_BITS)));
      }
      cells.add(
          values,
          IntStream.range(0, template.measures.size())
              .mapToObj(measure -> codec.measure(measure, words, WORD_BITS))
              .toList());
    }
    add(template, added, BigDecimal::plus, cells);
    add(template, removed, BigDecimal::negate, cells);
    return new CubeCells(template, cells.build());
  }

  private static void add(
      CubeTemplate template,
      Iterable<List<@Nullable Object>> rows,
      UnaryOperator<BigDecimal> sign,
      CellTable.Builder cells) {
    List<Expr> filters = template.filters.stream().map(template::onRow).toList();
    List<Expr> columns = template.columns.stream().map(template::onRow).toList();
    List<Expr> measures = template.measures.stream().map(template::onRow).toList();
    for (List<@Nullable Object> row : rows) {
      if (filters.stream().allMatch(filter -> Evaluator.PUBLIC.holds(filter, row))) {
        cells.add(
            Evaluator.PUBLIC.evaluateAll(columns, row),
            measures.stream()
                .map(measure -> sign.apply(CubeTemplate.share(measure, row)))
                .toList());
      }
    }
  }

  /** The most that {@link #records} can take, for a table of so many rows. */
  public static double recordBytes(CubeSizes sizes, long rows) {
    double cells =
        Math.min(
            (double) rows,
            sizes.points(IntStream.range(0, sizes.extents().size()).boxed().toList()));
    return cells * new CellRecords(sizes).words(WORD_BITS) * Integer.BYTES;
  }

  /** The record of each cell, one after another. */
  public byte[] records(CubeSizes sizes) {
    CellRecords codec = new CellRecords(sizes);
    int words = codec.words(WORD_BITS);
    ByteBuffer records = ByteBuffer.allocate(cells.count() * words * Integer.BYTES);
    for (int cell = 0; cell < cells.count(); cell++) {
      for (int word = 0; word < words; word++) {
        records.putInt((int) codec.word(cells, cell, word, WORD_BITS));
      }
    }
    return records.array();
  }

  @Override
  public String toString() {
    return "CubeCells[redacted]";
  }
}
