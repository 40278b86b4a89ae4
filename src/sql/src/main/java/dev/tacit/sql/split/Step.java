package dev.tacit.sql.split;

import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.circuit.Powers;
import dev.tacit.protocol.error.SettingOffer;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sql.algebra.AggregateKind;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.OrderStatistic;
import dev.tacit.sql.algebra.Secret;
import dev.tacit.sql.algebra.SortOrder;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * One template for the service. Its rows are the keys and then the parts. Those of a {@link #noisy}
 * step go on with the two ends of each part's 95% interval, and with whether the group surely has a
 * row.
 *
 * @param parameters those of the template, from {@code $1} on
 * @param keys the group keys, or the columns of the rows
 * @param parts counts and sums, or order statistics of one value; none if it returns rows
 * @param block what the template says
 * @param unnamedKey a last group key, whose values the client does not get
 * @param rows null if it aggregates
 * @param provisional whether the client has conditions left to apply to its rows
 * @param verdict what the service could decide about each group, in place of the client
 */
public record Step(
    String template,
    List<Parameter> parameters,
    List<Key> keys,
    List<Part> parts,
    Block block,
    @Nullable String unnamedKey,
    @Nullable Rows rows,
    boolean provisional,
    @Nullable Verdict verdict) {
  /** A comparison with a secret, and the SQL of each value that is compared. */
  public record Parameter(Expr.Match match, List<String> operands) {}

  /** A value that comes back as it is. */
  public record Key(DataType type, String sql) {}

  /** An aggregate that the service computes. */
  public record Part(Expr.Aggregation aggregate, String sql) {
    public AggregateKind kind() {
      return aggregate.kind();
    }
  }

  /**
   * How a step returns rows.
   *
   * @param top with its limit, the first rows to return; null for all, up to the row cap
   * @param answer whether they go into the answer
   * @param page if they come in {@link PagedSteps pages}, the most rows of one; otherwise 0
   */
  public record Rows(
      boolean distinct, @Nullable SortOrder top, boolean answer, int page, Span span) {
    static final Rows WHOLE_TABLE = new Rows(false, null, false, 0, Span.TABLE);

    /** Which rows come back. */
    public enum Span {
      /** The matches from the first on, so with those that an OFFSET skips. */
      FROM_START,
      /** The matches after the OFFSET. The limit of {@code top} covers the LIMIT alone. */
      PAST_OFFSET,
      /** All rows of an encrypted table, which the client reads. */
      TABLE
    }

    /** The limit of a step that returns every match, in pages. No table has so many rows. */
    public static final long ALL = 1 << 30;

    public Rows(boolean distinct, @Nullable SortOrder top, boolean answer) {
      this(distinct, top, answer, 0, Span.FROM_START);
    }

    public Rows inPages(SortOrder order, int rows) {
      return new Rows(distinct, order, answer, rows, span);
    }

    /** What gets a user more rows than the cap. */
    public List<SettingOffer> moreRows() {
      return answer
          ? List.of(SettingOffer.RAISE_ROW_CAP, SettingOffer.STREAM)
          : List.of(SettingOffer.RAISE_ROW_CAP);
    }

    /** Whether only the first rows are wanted. */
    public boolean limited() {
      return top != null && requireNonNull(top.limit()) < ALL;
    }

    /** The most rows that the client takes, over all pages. */
    public int taken(int maxRows, IntFunction<Secret> secrets) {
      return top == null
          ? maxRows
          : requireNonNull(top.exact(secrets).fromStart().limit()).intValue();
    }
  }

  /** The row cap as the service sees it, a power of two; empty if it aggregates. */
  public Optional<Integer> rowCap(int maxRows) {
    return Optional.ofNullable(rows)
        .map(
            wanted ->
                wanted.top == null
                    ? Powers.atLeast(maxRows)
                    : (int)
                        Math.min(
                            requireNonNull(wanted.top.limit()),
                            paged() ? wanted.page : Integer.MAX_VALUE));
  }

  public boolean paged() {
    return rows != null && rows.page > 0;
  }

  public boolean readsTable() {
    return rows != null && rows.span == Rows.Span.TABLE;
  }

  /** How many times its rounds run. Each place of an order statistic descends by itself. */
  public int descents() {
    return ranked() && !noisy()
        ? parts.stream().mapToInt(part -> OrderStatistic.places(part.kind())).sum()
        : 1;
  }

  /** The table that allows only aggregates, if it reads one. */
  public Optional<TableInfo> restricted() {
    return block.tables().filter(table -> table.policy().aggregatesOnly()).findFirst();
  }

  public boolean noisy() {
    return restricted().flatMap(table -> table.policy().noise()).isPresent();
  }

  public boolean encrypted() {
    return block.tables().anyMatch(table -> table.encryption() != null);
  }

  public boolean ranked() {
    return !parts.isEmpty() && !parts.get(0).kind().additive();
  }

  Step with(Verdict decided) {
    return new Step(
        template, parameters, keys, parts, block, unnamedKey, rows, provisional, decided);
  }
}
