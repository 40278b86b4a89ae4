package dev.tacit.sdk.scan;

import com.google.common.primitives.Ints;
import dev.tacit.planner.scan.plan.StepPlan;
import dev.tacit.protocol.encrypted.FileName;
import dev.tacit.protocol.encrypted.PageLayout;
import dev.tacit.sdk.log.Corrections;
import dev.tacit.sdk.log.NumberedRow;
import dev.tacit.sdk.vault.OpenTable;
import dev.tacit.sdk.vault.Scratch;
import dev.tacit.sdk.vault.SealedPages;
import java.math.BigDecimal;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The live rows of a table that is read whole, and then those of its log. Its columns are
 * downloaded before any condition is tried, so that no pause shows how many rows pass. They stay
 * sealed, and a page is opened when one of its values is asked for. It is for one thread.
 */
public final class ReadRows extends AbstractList<List<@Nullable Object>> {
  /** Null for the rows' numbers. */
  private final List<@Nullable Column> columns;

  private final int[] indexes;
  private final List<NumberedRow> added;

  /** For each page, how many live rows come before it; and after the last, all. */
  private final int[] before;

  /** For each page, a bit for each live row. */
  private final char[] live;

  private @Nullable Page current;

  /** The sealed pages of one column. */
  private static final class Column {
    final OpenTable table;
    final int index;
    final SealedPages file;
    final List<Scratch.Held> held = new ArrayList<>();

    Column(OpenTable table, int index, Scratch scratch) {
      this.table = table;
      this.index = index;
      this.file = table.pages(FileName.cells(index));
      file.download(0, file.layout.pages(), (first, pages) -> held.add(scratch.keep(pages)));
    }

    @Nullable Object[] open(int page) {
      int size = file.layout.pageBytes();
      byte[] sealed =
          held.get(page / file.pagesPerRequest()).read(page % file.pagesPerRequest() * size, size);
      return table.cells(index, page, file.open(page, sealed, 0));
    }
  }

  /** The values of one page's rows, as far as they have been asked for. */
  private final class Page {
    final int number;
    final @Nullable Object[] @Nullable [] values = new Object[columns.size()][];

    Page(int number) {
      this.number = number;
    }

    @Nullable Object get(int column, int row) {
      @Nullable Object[] cells = values[column];
      if (cells == null) {
        Column stored = columns.get(column);
        if (stored == null) {
          return BigDecimal.valueOf((long) number * PageLayout.ROWS + row);
        }
        cells = stored.open(number);
        values[column] = cells;
      }
      return cells[row];
    }
  }

  private final class Row extends AbstractList<@Nullable Object> {
    final Page page;
    final int row;

    Row(Page page, int row) {
      this.page = page;
      this.row = row;
    }

    @Override
    public @Nullable Object get(int column) {
      return page.get(column, row);
    }

    @Override
    public int size() {
      return columns.size();
    }
  }

  private ReadRows(List<Integer> indexes, List<@Nullable Column> columns, Column marks) {
    this.columns = columns;
    Corrections log = marks.table.corrections();
    this.indexes = Ints.toArray(indexes);
    this.added = log.added();
    this.live = new char[marks.file.layout.pages()];
    this.before = new int[live.length + 1];
    for (int page = 0; page < live.length; page++) {
      @Nullable Object[] flags = marks.open(page);
      for (int row = 0; row < flags.length; row++) {
        live[page] |= (char) (Objects.equals(flags[row], true) ? 1 << row : 0);
      }
    }
    log.removed()
        .keySet()
        .forEach(
            row ->
                live[(int) (row / PageLayout.ROWS)] &=
                    (char) ~(1 << (int) (row % PageLayout.ROWS)));
    for (int page = 0; page < live.length; page++) {
      before[page + 1] = before[page] + Integer.bitCount(live[page]);
    }
  }

  /** Makes the requests, and leaves all else to the supplier. */
  public static Supplier<List<List<@Nullable Object>>> download(
      StepPlan.Read plan, OpenTable table, Scratch scratch) {
    List<@Nullable Column> columns = new ArrayList<>();
    plan.columns()
        .forEach(
            index ->
                columns.add(
                    index == table.shape.rowNumber() ? null : new Column(table, index, scratch)));
    Column marks = new Column(table, table.shape.columns().size(), scratch);
    return () -> new ReadRows(plan.columns(), columns, marks);
  }

  @Override
  public int size() {
    return before[live.length] + added.size();
  }

  /** It takes constant time for the row after the last one asked for. */
  @Override
  public List<@Nullable Object> get(int index) {
    Objects.checkIndex(index, size());
    if (index >= before[live.length]) {
      NumberedRow row = added.get(index - before[live.length]);
      List<@Nullable Object> values = new ArrayList<>(indexes.length);
      for (int i = 0; i < indexes.length; i++) {
        values.add(
            columns.get(i) == null
                ? BigDecimal.valueOf(row.number())
                : row.values().get(indexes[i]));
      }
      return values;
    }
    Page page = current;
    if (page == null || index < before[page.number] || index >= before[page.number + 1]) {
      // No page holds more rows than this allows for.
      int number =
          page != null && index >= before[page.number] ? page.number : index / PageLayout.ROWS;
      while (index >= before[number + 1]) {
        number++;
      }
      page = new Page(number);
      current = page;
    }
    int rest = live[page.number];
    for (int skipped = before[page.number]; skipped < index; skipped++) {
      rest &= rest - 1;
    }
    return new Row(page, Integer.numberOfTrailingZeros(rest));
  }

  @Override
  public String toString() {
    return "ReadRows[redacted]";
  }
}
