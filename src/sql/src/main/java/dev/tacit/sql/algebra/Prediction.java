package dev.tacit.sql.algebra;

import dev.tacit.protocol.table.DataType;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A call of PREDICT. Its first argument is the tree, as nested CASEs with a hidden label or NULL at
 * each leaf. The others are the distinct labels, hidden too, and padded with NULLs.
 *
 * <p>A test that sends a missing value its own way is {@code CASE WHEN c .. WHEN NOT c .. ELSE ..}.
 */
public record Prediction(Expr call) {
  /** How a test comes out. */
  public enum Outcome {
    TRUE,
    NOT_TRUE,
    FALSE
  }

  /** A test on the way to a leaf. */
  public record Turn(Expr test, Outcome outcome) {
    /** True where the test is unknown. */
    public Expr unknown() {
      return Typing.call(Builtin.IS_NULL, test.args().get(0));
    }

    Expr taken() {
      return switch (outcome) {
        case TRUE -> test;
        case NOT_TRUE -> Typing.notTrue(test);
        case FALSE -> Typing.not(test);
      };
    }
  }

  /** Each row reaches just one. */
  public record Leaf(List<Turn> path, Expr label) {
    /** True on the rows that reach it, and false on the others. */
    public Expr reached() {
      return path.isEmpty()
          ? new Expr.Literal(true, DataType.BOOLEAN)
          : Typing.call(Builtin.IS_TRUE, Conjuncts.all(path.stream().map(Turn::taken).toList()));
    }
  }

  /** The first one outside a subquery. */
  public static Optional<Prediction> within(Expr expression) {
    return expression.is(Builtin.PREDICT)
        ? Optional.of(new Prediction(expression))
        : expression.args().stream().flatMap(arg -> within(arg).stream()).findFirst();
  }

  /** Those that a row can reach. */
  public List<Leaf> leaves() {
    return leaves(call.args().get(0), List.of()).toList();
  }

  private static Stream<Leaf> leaves(Expr node, List<Turn> path) {
    if (!node.is(Builtin.CASE)) {
      return Stream.of(new Leaf(path, node));
    }
    List<Expr> args = node.args();
    Expr test = args.get(0);
    Expr last = args.get(args.size() - 1);
    Turn holds = new Turn(test, Outcome.TRUE);
    boolean threeWays = args.size() > 3;
    return Stream.of(
            below(args.get(1), path, holds),
            threeWays
                ? below(args.get(3), path, new Turn(test, Outcome.FALSE))
                : below(last, path, new Turn(test, Outcome.NOT_TRUE)),
            threeWays && test.args().get(0).nullable()
                ? below(last, path, new Turn(holds.unknown(), Outcome.TRUE))
                : Stream.<Leaf>empty())
        .flatMap(branch -> branch);
  }

  private static Stream<Leaf> below(Expr node, List<Turn> path, Turn turn) {
    return leaves(node, Stream.concat(path.stream(), Stream.of(turn)).toList());
  }

  /** Each value that it may have, with NULL last if a leaf has no label. */
  public List<Expr> labels() {
    return Stream.concat(
            call.args().stream().skip(1),
            leaves().stream().map(Leaf::label).filter(Exact::vanishes).limit(1))
        .toList();
  }

  /** True where it has that one of its {@link #labels}. */
  public Expr gives(Expr label) {
    return Exact.vanishes(label)
        ? Typing.call(Builtin.IS_NULL, call)
        : Typing.call(Builtin.EQUAL, call, label);
  }

  /** The expression with a label in place of this call. */
  public Expr replace(Expr expression, Expr label) {
    return expression.equals(call) ? label : expression.map(arg -> replace(arg, label));
  }
}
