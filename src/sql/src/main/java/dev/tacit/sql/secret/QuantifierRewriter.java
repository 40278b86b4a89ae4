package dev.tacit.sql.secret;

import dev.tacit.protocol.limit.SqlLimit;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.ListType;
import dev.tacit.sql.parse.Parser;
import dev.tacit.sql.secret.ScalarRewriter.Context;
import dev.tacit.sql.secret.Terms.Constant;
import dev.tacit.sql.secret.Terms.Term;
import dev.tacit.sql.secret.Terms.Tree;
import dev.tacit.sql.syntax.Cast;
import dev.tacit.sql.syntax.Quantifier;
import dev.tacit.sql.syntax.Syntax;
import dev.tacit.sql.type.TypeName;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/** Rewrites IN, and a comparison with ANY or ALL of a list, an array or a subquery. */
final class QuantifierRewriter {
  private final ScalarRewriter scalars;
  private final Terms terms;
  private final SqlCall call;
  private final Quantifier quantifier;
  private final Context context;
  private final boolean truthOnly;
  private final List<Term> items = new ArrayList<>();

  /** Whether every item came from a value that could have had none. */
  private boolean mayBeEmpty = true;

  /** With {@code truthOnly}, unknown is as good as false. */
  QuantifierRewriter(ScalarRewriter scalars, SqlCall call, Context context, boolean truthOnly) {
    this.scalars = scalars;
    this.terms = scalars.terms;
    this.call = call;
    this.quantifier = (Quantifier) call.getOperator();
    this.context = context;
    this.truthOnly = truthOnly && !quantifier.all;
  }

  Term rewrite() {
    SqlNode values = call.operand(1);
    SqlKind any =
        quantifier.all ? quantifier.comparison.kind.negateNullSafe() : quantifier.comparison.kind;
    if (values.getKind() == SqlKind.ARRAY_QUERY_CONSTRUCTOR) {
      values = ((SqlCall) values).operand(0);
    }
    if (values.isA(SqlKind.QUERY)) {
      return negatedIfAll(subquery(any, values));
    }
    if (any == SqlKind.EQUALS && !RowRewriter.isRow(call.operand(0))) {
      return negatedIfAll(among(values));
    }
    return scalars.rewrite(
        RowRewriter.chain(
            quantifier.all ? SqlStdOperatorTable.AND : SqlStdOperatorTable.OR,
            written(values).stream()
                .map(
                    item ->
                        quantifier.comparison.createCall(
                            call.getParserPosition(), call.operand(0), item)),
            call.getParserPosition()),
        context);
  }

  private Term negatedIfAll(Term any) {
    return quantifier.all ? terms.apply(Builtin.NOT, call, List.of(any)) : any;
  }

  private Term subquery(SqlKind any, SqlNode query) {
    Builtin comparison = ScalarRewriter.COMPARISONS.get(any);
    List<SqlNode> fields = RowRewriter.fields(call.operand(0));
    if (comparison == null || (fields.size() != 1 && comparison != Builtin.EQUAL)) {
      throw ScalarRewriter.unsupported(
          call, "This comparison with ANY or ALL of a subquery", "Write it with EXISTS.");
    }
    List<SqlNode> operands = new ArrayList<>();
    fields.forEach(field -> operands.add(scalars.value(field, context)));
    operands.add(
        SqlStdOperatorTable.EXISTS.createCall(
            call.getParserPosition(), scalars.query.subquery(query, context)));
    return new Tree(RowsOperator.call(new RowsOperator.Any(comparison, truthOnly), call, operands));
  }

  /** The items of a list, or of an array whose length is in the statement's text. */
  private List<SqlNode> written(SqlNode values) {
    if (values instanceof SqlNodeList list) {
      return list;
    } else if (values.getKind() == SqlKind.ARRAY_VALUE_CONSTRUCTOR) {
      return ((SqlCall) values).getOperandList();
    }
    TypeName element =
        Cast.target(values)
            .flatMap(TypeName::element)
            .orElseThrow(
                () ->
                    ScalarRewriter.unsupported(
                        values,
                        "ANY or ALL of this value",
                        "Write ARRAY[a, b] or a subquery. A bound or quoted array takes = ANY and"
                            + " <> ALL."));
    return written(((SqlCall) values).operand(0)).stream()
        .<SqlNode>map(item -> Syntax.cast(item, element, item.getParserPosition()))
        .toList();
  }

  private Term among(SqlNode values) {
    add(values, context);
    Supplier<Term> operand = () -> scalars.rewrite(call.operand(0), context);
    // A bound list stands for an array, whose items keep their type.
    Term among =
        values instanceof SqlNodeList
                && !mayBeEmpty
                && items.stream().filter(Constant.class::isInstance).count() > 1
            ? list(operand)
            : terms.among(operand, call, items, ListType.AS_WRITTEN);
    boolean shown = !items.isEmpty() && items.stream().noneMatch(Terms::hidden);
    return mayBeEmpty && !shown && !truthOnly
        ? terms.falseIfEmpty(among, call, items.isEmpty())
        : among;
  }

  /** The constants of a list take one type with the operand, which rounds them if it is REAL. */
  private Term list(Supplier<Term> operand) {
    List<Term> constants = items.stream().filter(Constant.class::isInstance).toList();
    ListType type =
        ListType.of(constants.stream().map(item -> ((Constant) item).literal()).toList());
    List<Term> tests = new ArrayList<>(List.of(terms.among(operand, call, constants, type)));
    items.stream()
        .filter(item -> !(item instanceof Constant))
        .forEach(item -> tests.add(terms.apply(Builtin.EQUAL, call, List.of(operand.get(), item))));
    return tests.size() == 1 ? tests.get(0) : terms.connect(Builtin.OR, call, tests);
  }

  private void add(SqlNode values, Context inner) {
    Optional<TypeName> element = Cast.target(values).flatMap(TypeName::element);
    if (element.isPresent()) {
      add(((SqlCall) values).operand(0), inner);
      items.replaceAll(item -> scalars.cast((SqlCall) values, item, element.get()));
    } else if (values instanceof SqlDynamicParam parameter) {
      addArray(scalars.query.argument(parameter), values, inner);
    } else if (values instanceof SqlLiteral literal) {
      addArray(Constants.literal(literal).value(), values, inner);
    } else if (ScalarRewriter.isPublic(values)) {
      add(((SqlCall) values).operand(0), Context.PUBLIC);
    } else {
      for (SqlNode item : written(values)) {
        if (item instanceof SqlDynamicParam parameter
            && scalars.query.argument(parameter) instanceof Collection<?> bound) {
          addArray(bound, item, inner);
        } else {
          items.add(scalars.rewrite(item, inner));
          mayBeEmpty = false;
        }
      }
    }
  }

  /** An array that is NULL compares as its one NULL item would. */
  private void addArray(@Nullable Object array, SqlNode origin, Context inner) {
    Collection<?> values =
        array instanceof String text
            ? Parser.position(origin).locate(() -> ArrayText.items(text))
            : array instanceof Collection<?> list
                ? list
                : array instanceof Object[] objects
                    ? Arrays.asList(objects)
                    : Collections.singleton(array);
    SqlLimit.LIST_ITEMS.require((long) items.size() + values.size());
    values.forEach(value -> items.add(ScalarRewriter.bound(value, origin, inner)));
  }
}
