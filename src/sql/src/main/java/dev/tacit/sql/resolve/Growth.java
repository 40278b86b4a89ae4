package dev.tacit.sql.resolve;

import dev.tacit.protocol.limit.SqlLimit;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Expr;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Bounds what inlining makes of a query. Expressions share their parts, so a short query can stand
 * for an exponentially large one, which every later pass would walk.
 */
final class Growth {
  /** What a stored text counts as, since the catalog has no lengths. */
  private static final int STORED_TEXT = 32;

  private final SqlLimit limit;
  private final Map<List<?>, Long> derivedLengths = new HashMap<>();
  private long parts;
  private long characters;

  private Growth(SqlLimit limit) {
    this.limit = limit;
  }

  static Expr bounded(Expr expression) {
    new Growth(SqlLimit.EXPRESSION_PARTS).visit(expression, 1, 1);
    return expression;
  }

  static Block bounded(Block query) {
    new Growth(SqlLimit.PARTS).visit(query, 0, 1);
    return query;
  }

  private List<Long> visit(Block block, int depth, int copies) {
    visit(block.from(), depth, copies);
    block.where().forEach(condition -> visit(condition, depth + 1, copies));
    List<Long> lengths = new ArrayList<>();
    block.outputs().forEach(output -> lengths.add(visit(output, depth + 1, copies)));
    return lengths;
  }

  private void visit(Block.Source source, int depth, int copies) {
    count(copies, 0);
    if (source instanceof Block.Joined join) {
      visit(join.left(), depth, copies);
      visit(join.right(), depth, copies);
      join.on().forEach(condition -> visit(condition, depth + 1, copies));
    } else if (source instanceof Block.Leaf leaf) {
      int first = leaf instanceof Block.Windowed windowed ? windowed.windows().size() : 0;
      for (Block block : leaf.blocks()) {
        List<Long> lengths = visit(block, depth + 1, copies);
        for (int i = 0; i < lengths.size(); i++) {
          derivedLengths.merge(
              List.of(leaf.id(), "c" + (first + i + 1)), lengths.get(i), Math::max);
          for (int window = 0; window < first; window++) {
            derivedLengths.merge(List.of(leaf.id(), "c" + (window + 1)), lengths.get(i), Math::max);
          }
        }
      }
    }
  }

  /**
   * Counts an expression that is written {@code copies} times, and estimates the length of its
   * text, which the database would build with no limit.
   */
  private long visit(Expr expression, int depth, int copies) {
    SqlLimit.NESTING.require(depth);
    if (expression instanceof Expr.ColumnRef column) {
      count(copies, column.name().length());
      return derivedLengths.getOrDefault(
          List.of(column.source(), column.name()), (long) STORED_TEXT);
    } else if (expression instanceof Expr.Literal literal) {
      int length =
          literal.value() instanceof String text ? text.length() : literal.type().precision();
      count(copies, length);
      return length;
    }
    count(copies, 0);
    // As the database spells them, SPLIT_PART has each argument up to four times, NULLIF and YEAR
    // twice, and UPPER is deep.
    int below = depth + (expression.is(Builtin.UPPER) ? 8 : 1);
    int each =
        expression.is(Builtin.SPLIT_PART)
            ? 4 * copies
            : (expression.is(Builtin.NULLIF) || expression.is(Builtin.YEAR)) ? 2 * copies : copies;
    List<Long> lengths = new ArrayList<>();
    for (Expr arg : expression.args()) {
      lengths.add(visit(arg, below, each));
    }
    if (expression instanceof Expr.Subquery subquery) {
      lengths.addAll(visit(subquery.block(), depth, copies));
    }
    return length(expression, lengths);
  }

  private static long length(Expr expression, List<Long> args) {
    if (!expression.type().heldAsText()) {
      return STORED_TEXT;
    }
    long length;
    if (expression.is(Builtin.CONCAT)) {
      length = args.get(0) + args.get(1);
    } else if (expression.is(Builtin.REPLACE)) {
      long sought = expression.args().get(1) instanceof Expr.Literal ? Math.max(1, args.get(1)) : 1;
      length = Math.max(args.get(0), args.get(0) * args.get(2) / sought);
    } else {
      // A hidden text is the client's to compute, and the evaluator checks its real length.
      return args.stream().mapToLong(Long::longValue).max().orElse(1);
    }
    SqlLimit.COMPUTED_TEXT.require(length);
    return length;
  }

  private void count(int copies, int length) {
    parts += copies;
    characters += (long) copies * length;
    limit.require(parts);
    SqlLimit.EXPANDED_CHARACTERS.require(characters);
  }
}
