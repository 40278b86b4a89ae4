package dev.tacit.cli;

import dev.tacit.protocol.admin.Grant;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.Policy;
import dev.tacit.protocol.table.RowProtection;
import dev.tacit.sdk.TacitClient;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that go with {@code --aggregates-only}. */
final class ProtectionFlags {
  @Option(
      names = "--epsilon",
      paramLabel = "E",
      description = "What each step of a query spends; less gives more noise (default: 0.5).")
  private @Nullable BigDecimal epsilon;

  @Option(
      names = "--budget",
      paramLabel = "B",
      description = "What one tenant may spend on the table in all (default: 20).")
  private @Nullable BigDecimal budget;

  @Option(
      names = "--entity",
      paramLabel = "COLUMN",
      description = "Protect all rows with one value of this column together, as one person's.")
  private @Nullable String entity;

  @Option(
      names = "--entity-rows",
      paramLabel = "N",
      description = "The most rows of one entity that count. Default: estimated.")
  private @Nullable Integer entityRows;

  @Option(
      names = "--bounds",
      split = ",",
      paramLabel = "A=LOW:HIGH",
      description = "What a column's values are clamped to in sums. Default: estimated.")
  private Map<String, String> bounds = new LinkedHashMap<>();

  @Option(
      names = "--exact",
      description = "Add no noise, and withhold small groups. Two answers can still be subtracted.")
  private boolean exact;

  @Option(
      names = "--min-group",
      paramLabel = "K",
      description = "With --exact, the fewest rows of a group (default: 10).")
  private @Nullable Integer minGroup;

  private boolean ofNoise() {
    return epsilon != null
        || budget != null
        || entity != null
        || entityRows != null
        || !bounds.isEmpty();
  }

  boolean given() {
    return ofNoise() || exact || minGroup != null;
  }

  /**
   * Null if there is none.
   *
   * @param before what gives the parts that no option names, if it is of the same kind
   */
  @Nullable RowProtection protection(boolean aggregatesOnly, @Nullable RowProtection before) {
    boolean isExact =
        exact || (!aggregatesOnly && !ofNoise() && before instanceof RowProtection.Exact);
    require(
        aggregatesOnly || before != null || !given(),
        "These options say how aggregates are protected. Add --aggregates-only.");
    require(
        !(exact && ofNoise()),
        "--exact adds no noise, so it takes no epsilon, budget, entity or bounds. Give one or the"
            + " other.");
    require(
        isExact || minGroup == null,
        "--min-group is for exact answers. Add --exact, or leave it out.");
    if (!aggregatesOnly && !given()) {
      return before;
    } else if (isExact) {
      return minGroup != null
          ? new RowProtection.Exact(minGroup)
          : before instanceof RowProtection.Exact ? before : RowProtection.Exact.DEFAULT;
    }
    RowProtection.Noisy old =
        before instanceof RowProtection.Noisy noisy ? noisy : RowProtection.Noisy.DEFAULT;
    Map<String, RowProtection.Bounds> all = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    all.putAll(old.bounds());
    bounds.forEach((column, range) -> all.put(column, parse(range)));
    return new RowProtection.Noisy(
        Objects.requireNonNullElse(epsilon, old.epsilon()),
        Objects.requireNonNullElse(budget, old.budget()),
        entity == null ? old.entity() : entity,
        entityRows == null && entity == null ? old.entityRows() : entityRows,
        all);
  }

  private static RowProtection.Bounds parse(String range) {
    Matcher ends = Pattern.compile("(-?\\d+(?:\\.\\d+)?):(-?\\d+(?:\\.\\d+)?)").matcher(range);
    require(
        ends.matches(), "--bounds takes a column and two numbers. Write them as salary=0:200000.");
    return new RowProtection.Bounds(new BigDecimal(ends.group(1)), new BigDecimal(ends.group(2)));
  }

  private static void require(boolean condition, String message) {
    if (!condition) {
      throw new TacitException(ErrorCode.BAD_REQUEST, message);
    }
  }

  /** What queries are allowed, in a few words. */
  static String describe(@Nullable RowProtection protection) {
    if (protection instanceof RowProtection.Exact exact) {
      return "aggregates only, exact, in groups of at least " + exact.minGroup();
    }
    return !(protection instanceof RowProtection.Noisy noisy)
        ? "rows and aggregates"
        : "aggregates only, with noise: epsilon "
            + noisy.epsilon().toPlainString()
            + ", budget "
            + noisy.budget().toPlainString()
            + (noisy.entity() == null
                ? ""
                : ", up to " + noisy.unitRows() + " rows for each " + noisy.entity())
            + noisy.bounds().entrySet().stream()
                .map(
                    column ->
                        ", "
                            + column.getKey()
                            + "="
                            + column.getValue().low().toPlainString()
                            + ":"
                            + column.getValue().high().toPlainString())
                .collect(Collectors.joining());
  }

  /** What {@code --aggregates-only} unpublishes when no column is named as unpublished. */
  static List<String> allBut(List<String> published, List<Column> columns) {
    Policy.checkNames(published, columns);
    return new Grant.Terms(true, published).policy(columns).unpublished();
  }

  static List<Column> columns(TacitClient client, String table) {
    return client.tables().stream()
        .filter(info -> info.name().equalsIgnoreCase(table))
        .flatMap(info -> info.columns().stream())
        .toList();
  }

  /** What whoever sets it must know. */
  static void warn(Policy policy, List<Column> columns, Terminal terminal) {
    policy
        .noise()
        .ifPresent(
            noise -> {
              List<String> unbounded =
                  columns.stream()
                      .filter(column -> column.type().numeric())
                      .map(Column::name)
                      .filter(
                          name ->
                              !policy.publishes(name)
                                  && noise.boundsOf(name).isEmpty()
                                  && !name.equalsIgnoreCase(noise.entity()))
                      .toList();
              if (!unbounded.isEmpty()) {
                terminal
                    .err()
                    .println(
                        "note: Too few rows show the bounds of "
                            + String.join(", ", unbounded)
                            + ", so sums of them will be mostly noise. Give --bounds.");
              }
            });
    if (policy.protection() instanceof RowProtection.Exact) {
      terminal
          .err()
          .println(
              "note: Two exact answers can be subtracted, which can show one row. To stop that,"
                  + " leave out --exact.");
    }
  }
}
