package dev.tacit.sql.secret;

import dev.tacit.protocol.circuit.Powers;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Comparison;
import dev.tacit.protocol.table.DataType;
import dev.tacit.sql.Position;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.HiddenTypes;
import dev.tacit.sql.algebra.Typing;
import dev.tacit.sql.parse.Parser;
import dev.tacit.sql.type.Conversions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** Rewrites a call of PREDICT as a {@link Prediction}, and files the model's values as secrets. */
final class TreeRewriter {
  private final Terms terms;
  private final SqlCall call;
  private final Position position;

  /** A node without its secrets, so that it can describe the statement's shape. */
  private sealed interface Shape {}

  private record End(Expr label) implements Shape {}

  private record Fork(
      int input, @Nullable Comparison comparison, int secret, int length, List<Shape> branches)
      implements Shape {}

  TreeRewriter(Terms terms, SqlCall call) {
    this.terms = terms;
    this.call = call;
    this.position = Parser.position(call);
  }

  Terms.Term rewrite(Function<String, DecisionTree> models, Function<SqlNode, Terms.Term> scalars) {
    if (call.operandCount() == 0
        || !(call.operand(0) instanceof SqlIdentifier name)
        || !name.isSimple()) {
      throw position.error(
          ErrorCode.INVALID_QUERY,
          "PREDICT takes a model's name first, without single quotes: PREDICT(model, columns...).");
    }
    DecisionTree model = position.locate(() -> models.apply(name.getSimple()));
    List<DecisionTree.Input> wanted = model.inputs();
    List<SqlNode> inputs = new ArrayList<>();
    for (SqlNode input : inputs(model)) {
      Terms.Term term = scalars.apply(input);
      boolean untyped =
          term instanceof Terms.Constant constant && constant.literal().value() == null;
      inputs.add(
          terms.node(
              untyped
                  ? new Terms.Constant(
                      literal(null, wanted.get(inputs.size()).kind()), Terms.hidden(term), input)
                  : term));
    }
    Shape root = shape(model.root(), model);
    List<@Nullable String> distinct = new ArrayList<>(model.root().labels().distinct().toList());
    distinct.addAll(
        Collections.nCopies(Math.max(2, Powers.atLeast(distinct.size())) - distinct.size(), null));
    List<Expr> labels = distinct.stream().map(label -> hide(label, model.labels())).toList();
    DataType type = labels.get(0).type();
    Position at = position;
    return new Terms.Tree(
        OpaqueOperator.call(
            "PREDICT " + root + labels + wanted.stream().map(DecisionTree.Input::kind).toList(),
            "PREDICT",
            type.equals(DataType.BOOLEAN),
            call,
            inputs,
            args ->
                new Expr.Call(
                    Builtin.PREDICT,
                    Stream.concat(
                            Stream.of(build(root, checked(args, wanted), type, at)),
                            labels.stream())
                        .toList(),
                    type)));
  }

  /** A model's text may stand for any type, as a quoted constant does. */
  private static List<Expr> checked(List<Expr> args, List<DecisionTree.Input> wanted) {
    for (int i = 0; i < args.size(); i++) {
      DataType.Kind kind = wanted.get(i).kind();
      if (kind != DataType.Kind.TEXT
          && !args.get(i).type().sameFamily(literal(null, kind).type())) {
        throw new TacitException(
            ErrorCode.INVALID_QUERY,
            "The model's input "
                + wanted.get(i).name()
                + " is of type "
                + kind
                + ", and is given "
                + args.get(i).type()
                + ". Give another value, or load the column with --type.");
      }
    }
    return args;
  }

  /** With none given, they are the columns that have the names of the model's inputs. */
  private List<SqlNode> inputs(DecisionTree model) {
    List<String> names = model.inputs().stream().map(DecisionTree.Input::name).toList();
    if (call.operandCount() == 1) {
      return names.stream()
          .<SqlNode>map(name -> new SqlIdentifier(name, call.getParserPosition()))
          .toList();
    }
    if (call.operandCount() != names.size() + 1) {
      throw position.error(
          ErrorCode.INVALID_QUERY,
          "The model takes "
              + String.join(", ", names)
              + ". Give a value for each in that order, or none to read the columns of those"
              + " names.");
    }
    return call.getOperandList().subList(1, call.operandCount());
  }

  private Shape shape(DecisionTree.Node node, DecisionTree model) {
    if (!(node instanceof DecisionTree.Split split)) {
      String label = ((DecisionTree.Leaf) node).label();
      return new End(label == null ? literal(null, model.labels()) : hide(label, model.labels()));
    }
    DecisionTree.Test test = split.test();
    return new Fork(
        test.input(),
        test.comparison(),
        file(test.values(), model.inputs().get(test.input()).kind()),
        test.set() ? Terms.padded(test.values().size()) : 1,
        split.branches().stream().map(branch -> shape(branch, model)).toList());
  }

  private Expr hide(@Nullable String label, DataType.Kind kind) {
    return new Expr.Hidden(
        file(Collections.singletonList(label), kind),
        HiddenTypes.of(literal(null, kind)),
        position);
  }

  private int file(List<? extends @Nullable String> values, DataType.Kind kind) {
    return terms.file(
        values.stream()
            .<Terms.Term>map(value -> new Terms.Constant(literal(value, kind), true, call))
            .toList(),
        null,
        call);
  }

  private static Expr.Literal literal(@Nullable String value, DataType.Kind kind) {
    return Typing.literal(
        value == null ? null : Conversions.parse(value, HiddenTypes.of(Typing.literal(null, kind))),
        kind);
  }

  private static Expr build(Shape shape, List<Expr> inputs, DataType type, Position position) {
    if (!(shape instanceof Fork fork)) {
      return ((End) shape).label;
    }
    Expr input = inputs.get(fork.input);
    Expr test =
        fork.comparison == null
            ? Typing.call(Builtin.IS_NULL, input)
            : new Expr.Match(input, fork.comparison, fork.secret, fork.length, position);
    List<Expr> branches =
        fork.branches.stream().map(branch -> build(branch, inputs, type, position)).toList();
    return new Expr.Call(
        Builtin.CASE,
        branches.size() == 2
            ? List.of(test, branches.get(0), branches.get(1))
            : List.of(test, branches.get(0), Typing.not(test), branches.get(1), branches.get(2)),
        type);
  }
}
