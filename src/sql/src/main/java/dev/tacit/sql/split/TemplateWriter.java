package dev.tacit.sql.split;

import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.plan.Comparison;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Exact;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.HiddenTypes;
import dev.tacit.sql.algebra.SqlWriter;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Writes the SQL that the service sees. Secrets become {@code $n} and sources {@code tn}, both
 * numbered as they appear, so that steps which ask the same are written the same.
 */
final class TemplateWriter extends SqlWriter {
  private final Map<Step.Parameter, Integer> numbers = new LinkedHashMap<>();
  private final Map<Integer, Integer> aliases = new HashMap<>();

  private TemplateWriter(Block block) {
    block.from().parts().forEach(leaf -> alias(leaf.id()));
  }

  /** A step that aggregates. With {@code unnamed}, the last key is left out of its rows. */
  static Step aggregate(
      Block block, List<Expr.Aggregation> parts, boolean unnamed, boolean provisional) {
    TemplateWriter writer = new TemplateWriter(block);
    List<Expr> keys = requireNonNull(block.groupBy());
    int named = keys.size() - (unnamed ? 1 : 0);
    Block written = block;
    if (unnamed) {
      Block all = Block.over(new Block.Derived(0, block), block.outputs());
      written =
          all.select(
              IntStream.range(0, all.outputs().size())
                  .filter(i -> i != named)
                  .mapToObj(all.outputs()::get)
                  .toList());
    }
    return new Step(
        writer.select(written),
        List.copyOf(writer.numbers.keySet()),
        writer.keys(keys.subList(0, named)),
        parts.stream()
            .map(
                part ->
                    new Step.Part(
                        part,
                        part.kind().percentile()
                            ? "a percentile of " + writer.expression(part.args().get(0))
                            : writer.expression(part)))
            .toList(),
        block,
        unnamed ? writer.expression(keys.get(named)) : null,
        null,
        provisional,
        null);
  }

  static Step rows(Block block, Step.Rows rows, boolean provisional) {
    TemplateWriter writer = new TemplateWriter(block);
    String select = writer.select(block);
    return new Step(
        (rows.distinct() ? select.replaceFirst("SELECT", "SELECT DISTINCT") : select)
            + (rows.top() == null ? "" : rows.top().sql())
            + (rows.span() == Step.Rows.Span.PAST_OFFSET
                    && requireNonNull(rows.top()).window() != null
                ? " OFFSET ?"
                : ""),
        List.copyOf(writer.numbers.keySet()),
        writer.keys(block.outputs()),
        List.of(),
        block,
        null,
        rows,
        provisional,
        null);
  }

  private List<Step.Key> keys(List<Expr> keys) {
    return keys.stream().map(key -> new Step.Key(key.type(), expression(key))).toList();
  }

  @Override
  protected int alias(int source) {
    return aliases.computeIfAbsent(source, id -> aliases.size() + 1);
  }

  @Override
  protected String table(TableInfo table) {
    return name(table.name());
  }

  /**
   * The types of secrets must not show. Only a step on encrypted tables computes with them, but in
   * any step a NULL in a CASE may have taken its type from one.
   */
  @Override
  protected String call(Expr.Call call) {
    if (call.constant() && call.holdsSecret()) {
      return "?";
    }

    if (!call.builtin().connective() && call.walk().anyMatch(HiddenTypes::isOpenTime)) {
      // Which conversions a time needs follows from the constant's type, so only what is read
      // shows.
      return call.walk()
          .filter(part -> part instanceof Expr.ColumnRef || part instanceof Expr.Match)
          .map(this::expression)
          .distinct()
          .collect(Collectors.joining(", ", "?(", ")"));
    }
    if (!HiddenTypes.isOpen(call)) {
      return call.is(Builtin.CASE) && call.type().numeric() && !Exact.vanishes(call)
          ? call(
              call,
              call.args().stream().map(arg -> isNullNumber(arg) ? "NULL" : operand(arg)).toList())
          : super.call(call);
    }
    return call(
        call,
        call.args().stream()
            .map(arg -> Exact.vanishes(arg) ? "NULL" : operand(HiddenTypes.unconverted(arg)))
            .toList());
  }

  private static boolean isNullNumber(Expr value) {
    return value instanceof Expr.Literal literal
        && literal.value() == null
        && value.type().numeric();
  }

  @Override
  protected String secret(Expr.Secretive secret) {
    if (!(secret instanceof Expr.Match match)) {
      // Only a step on encrypted tables can hold a secret that is not compared.
      return "?";
    }
    List<String> operands =
        match.comparison().test()
            ? match.operand().args().stream().map(this::expression).toList()
            : List.of(operand(match.operand()));
    Step.Parameter written = new Step.Parameter(match, operands);
    int number = numbers.computeIfAbsent(written, added -> numbers.size() + 1);
    String parameter = "$" + number;
    if (match.comparison().test()) {
      return Stream.concat(Stream.of(parameter), operands.stream())
          .collect(Collectors.joining(", ", "PASSES(", ")"));
    }
    String operand = operands.get(0);
    if (match.comparison().list()) {
      return match.length() == 1
          ? operand + (match.comparison() == Comparison.IN ? " = " : " <> ") + parameter
          : operand
              + " "
              + match.comparison().sql()
              + " ("
              + parameter
              + "["
              + match.length()
              + "])";
    }
    return operand + " " + match.comparison().sql() + " " + parameter;
  }
}
