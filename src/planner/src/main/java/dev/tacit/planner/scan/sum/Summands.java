package dev.tacit.planner.scan.sum;

import static java.util.Objects.requireNonNull;

import dev.tacit.planner.scan.column.Polynomial;
import dev.tacit.planner.scan.column.RowValue;
import dev.tacit.planner.scan.column.StoredColumns;
import dev.tacit.planner.scan.mask.Choice;
import dev.tacit.planner.scan.owner.Codebook;
import dev.tacit.planner.scan.owner.Expressions;
import dev.tacit.planner.scan.owner.Owner;
import dev.tacit.planner.scan.owner.RowFailure;
import dev.tacit.planner.scan.owner.SignedCondition;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Doubles;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Expr.ColumnRef;
import dev.tacit.sql.algebra.HiddenTypes;
import dev.tacit.sql.algebra.Typing;
import dev.tacit.sql.function.ScalarFunction;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Turns the argument of a SUM or COUNT into a polynomial that is zero where it is NULL. */
public final class Summands {
  /** A function that is not a polynomial takes a sum for each combination of its columns' codes. */
  private static final int MAX_ENUMERATED_BITS = 12;

  /** Up to here that costs less than taking the function apart. */
  private static final int TINY_BITS = 4;

  private static final Polynomial MINUS_ONE = Polynomial.constant(owner -> BigDecimal.ONE.negate());

  private static final Set<Builtin> ARITHMETIC =
      EnumSet.of(Builtin.ADD, Builtin.SUBTRACT, Builtin.MULTIPLY, Builtin.NEGATE);
  private static final MathContext RECIPROCAL = new MathContext(24);

  private final Sources sources;
  private final Map<Expr, Polynomial> values = new HashMap<>();
  private final Map<Expr, Polynomial> counts = new HashMap<>();

  public Summands(Sources sources) {
    this.sources = sources;
  }

  public Polynomial value(Expr expression) {
    return remembered(values, expression, this::expandValue);
  }

  /** 1 where the expression is not NULL. */
  public Polynomial known(Expr expression) {
    return remembered(counts, expression, this::expandKnown);
  }

  private Polynomial remembered(
      Map<Expr, Polynomial> memory, Expr expression, Function<Expr, Polynomial> expand) {
    Polynomial found = memory.get(expression);
    if (found == null) {
      found =
          sources.obstacles.any()
                  || (expression instanceof Expr.Literal literal && literal.value() == null)
              ? Polynomial.ZERO
              : expand.apply(expression);
      memory.put(expression, found);
    }
    if (found.overflowed() || memory.size() > Polynomial.MAX_TERMS) {
      sources.obstacles.add(Polynomial.tooLarge());
    }
    return found;
  }

  private Polynomial expandValue(Expr expression) {
    Function<Owner, BigDecimal> number =
        row -> (BigDecimal) Objects.requireNonNullElse(row.evaluate(expression), BigDecimal.ZERO);
    Set<ColumnRef> columns = Expressions.columns(expression);
    if (columns.isEmpty()) {
      return expression instanceof Expr.Literal literal
              && literal.value() instanceof BigDecimal value
              && value.signum() == 0
          ? Polynomial.ZERO
          : Polynomial.constant(number);
    }
    if (expression instanceof ColumnRef column) {
      return Polynomial.ordinal(column, known(column));
    }
    Expr.Call call = (Expr.Call) expression;
    Expr first = call.args().get(0);
    Expr last = call.args().get(call.args().size() - 1);
    if (columns.size() == 1
        && sources.bits(columns) <= MAX_ENUMERATED_BITS
        && needsEnumeration(call)) {
      return enumerate(expression, number);
    }
    return switch (call.builtin()) {
      case ADD -> value(first).times(known(last)).plus(known(first).times(value(last)));
      case SUBTRACT ->
          value(first).times(known(last)).plus(known(first).times(value(last)).times(MINUS_ONE));
      case MULTIPLY -> value(first).times(value(last));
      case PREDICT -> value(first);
      case TO_DOUBLE ->
          first instanceof ColumnRef column
              ? value(column).times(unlessRounded(column))
              : irregular(expression, this::value, number);
      case EPOCH_MICROS ->
          first instanceof ColumnRef ? value(first) : irregular(expression, this::value, number);
      case NEGATE -> value(first).times(MINUS_ONE);
      case DIVIDE ->
          scales(call)
              ? value(first).times(reciprocal(last)).times(unlessTruncated(call))
              : irregular(expression, this::value, number);
      default ->
          Expressions.lossless(call)
              ? value(first)
              : call.builtin() == Builtin.EPOCH_DAY && first instanceof ColumnRef date
                  ? value(date).inDays()
                  : irregular(expression, this::value, number);
    };
  }

  private Polynomial expandKnown(Expr expression) {
    Function<Owner, BigDecimal> present =
        row -> row.evaluate(expression) == null ? BigDecimal.ZERO : BigDecimal.ONE;
    Set<ColumnRef> columns = Expressions.columns(expression);
    if (columns.isEmpty()) {
      return Polynomial.constant(present);
    }
    if (expression instanceof ColumnRef column) {
      return Polynomial.mask(column.source(), sources.stored(column).known(column));
    }
    if (expression.type().equals(DataType.BOOLEAN)) {
      return mask(new SignedCondition(Typing.call(Builtin.IS_NULL, expression), false), false);
    }
    Expr.Call call = (Expr.Call) expression;
    if (call.is(Builtin.PREDICT)) {
      return known(call.args().get(0));
    }
    if (scales(call)) {
      return known(call.args().get(0))
          .times(
              reciprocal(call.args().get(1))
                  .map(inverse -> BigDecimal.valueOf(Math.abs(inverse.signum()))));
    }
    // A call that can fail is computed, so that it fails here as it would in a plain database.
    boolean canFail =
        EnumSet.of(Builtin.DIVIDE, Builtin.MOD, Builtin.SQRT, Builtin.CAST).contains(call.builtin())
            && !Expressions.lossless(call)
            && !call.type().equals(DataType.TEXT);
    boolean doubleCanFail =
        call.is(Builtin.DOUBLE_SQRT)
            || (call.is(Builtin.DOUBLE_DIVIDE) && !call.args().get(1).constant());
    if (canFail
        || doubleCanFail
        || (call.is(Builtin.FUNCTION) && RowFailure.isPossible(call))
        || call.has(ScalarFunction.Trait.MAY_BE_NULL)
        || (Choice.at(call).isPresent() && call.builtin() != Builtin.ABS)) {
      return irregular(expression, this::known, present);
    }
    return call.args().stream().map(this::known).reduce(Polynomial.ONE, Polynomial::times);
  }

  private Polynomial irregular(
      Expr expression, Function<Expr, Polynomial> expand, Function<Owner, BigDecimal> onRow) {
    boolean enumerate =
        Choice.at(expression).isEmpty()
            && sources.bits(Expressions.columns(expression)) <= TINY_BITS;
    return Choice.within(expression)
        .filter(choice -> !enumerate)
        .map(
            choice -> {
              SignedCondition taken = new SignedCondition(choice.condition(), true);
              Polynomial chosen = mask(taken, false).times(expand.apply(choice.whenTrue()));
              // The rows that are left follow from counts that the scan has anyway.
              Polynomial left =
                  choice.otherwise().constant()
                      ? Polynomial.ONE.plus(mask(taken, false).times(MINUS_ONE))
                      : mask(taken, true);
              return chosen.plus(left.times(expand.apply(choice.otherwise())));
            })
        .orElseGet(() -> enumerate(expression, onRow));
  }

  /**
   * Whether arithmetic holds a function that would be enumerated; doing the whole at once then
   * costs no more.
   */
  private static boolean needsEnumeration(Expr expression) {
    if (!(expression instanceof Expr.Call call)
        || Expressions.columns(call).isEmpty()
        || Choice.at(call).isPresent()
        || call.builtin() == Builtin.EPOCH_DAY
        || call.builtin() == Builtin.EPOCH_MICROS) {
      return false;
    }
    boolean arithmetic = Expressions.lossless(call) || ARITHMETIC.contains(call.builtin());
    return !arithmetic || call.args().stream().anyMatch(Summands::needsEnumeration);
  }

  /**
   * Whether it divides by a constant, and the sum is divided instead. That is wrong for a division
   * that truncates, and a hidden constant's type must not choose the circuit. So where it might
   * truncate, only columns too wide to enumerate are divided this way.
   */
  private boolean scales(Expr.Call call) {
    return call.builtin() == Builtin.DIVIDE
        && Expressions.columns(call.args().get(1)).isEmpty()
        && (HiddenTypes.isOpenDivision(call)
            ? sources.bits(Expressions.columns(call)) > MAX_ENUMERATED_BITS
            : call.type().kind() != DataType.Kind.INTEGER);
  }

  /** A weight of 1, which refuses a division that truncates once the requests are over. */
  private Polynomial unlessTruncated(Expr.Call division) {
    if (HiddenTypes.isOpenDivision(division)) {
      division.sources().forEach(sources.obstacles::risk);
    }
    return Polynomial.constant(
        owner -> {
          if (division.type().kind() == DataType.Kind.INTEGER
              && owner.evaluate(division.args().get(1)) != null) {
            throw new TacitException(
                ErrorCode.UNSUPPORTED,
                "An aggregate divides whole numbers, which can be done for "
                    + MAX_ENUMERATED_BITS
                    + " encrypted bits. Divide by a decimal, such as 2.0, to keep the fraction, or"
                    + " store the quotient as a column.");
          }
          return BigDecimal.ONE;
        });
  }

  /** A weight of 1, which refuses a column that may have more digits than a double keeps. */
  private static Polynomial unlessRounded(ColumnRef column) {
    return Polynomial.constant(
        owner -> {
          Codebook book = owner.codebook(column);
          BigInteger steps =
              book.first().add(book.offset()).abs().max(book.end().add(book.offset()).abs());
          if (new BigDecimal(steps).precision() > Doubles.FAITHFUL_DIGITS) {
            throw new TacitException(
                ErrorCode.UNSUPPORTED,
                "An aggregate makes a double of "
                    + column.name()
                    + ", which has over 15 digits, so each row would be rounded. Cast the aggregate"
                    + " to DOUBLE PRECISION instead.");
          }
          return BigDecimal.ONE;
        });
  }

  /** To more digits than a quotient keeps; zero for NULL. */
  private static Polynomial reciprocal(Expr divisor) {
    Expr inverse =
        Typing.call(Builtin.DIVIDE, Typing.literal(BigDecimal.ONE, DataType.Kind.DECIMAL), divisor);
    return Polynomial.constant(
        owner ->
            owner.evaluate(inverse) == null
                ? BigDecimal.ZERO
                : BigDecimal.ONE.divide(
                    (BigDecimal) requireNonNull(owner.evaluate(divisor)), RECIPROCAL));
  }

  private Polynomial mask(SignedCondition claim, boolean complement) {
    int source = sources.of(claim.condition());
    if (sources.obstacles.any()) {
      return Polynomial.ZERO;
    }
    RowValue mask = sources.conditions(source).mask(claim);
    return Polynomial.mask(source, complement ? sources.stored(source).graph.not(mask) : mask);
  }

  /**
   * A coefficient is computed only if its sum is not zero, so a value fails only if a matching row
   * has it.
   */
  private Polynomial enumerate(Expr expression, Function<Owner, BigDecimal> onRow) {
    List<ColumnRef> columns = List.copyOf(Expressions.columns(expression));
    if (sources.bits(columns) > MAX_ENUMERATED_BITS) {
      sources.obstacles.add(
          new TacitException(
              ErrorCode.UNSUPPORTED,
              "An aggregate applies "
                  + ((Expr.Call) expression).name()
                  + " to "
                  + columns.stream().map(ColumnRef::name).collect(Collectors.joining(" and "))
                  + ", which can be done for "
                  + MAX_ENUMERATED_BITS
                  + " encrypted bits and not for "
                  + sources.bits(columns)
                  + ". Apply it to the sum instead, or store its result as a column."),
          // A sum, a product or a double is no narrower than its columns.
          expression
              .walk()
              .filter(
                  part -> !part.is(Builtin.TO_DOUBLE) && ARITHMETIC.stream().noneMatch(part::is)));
      return Polynomial.ZERO;
    }
    columns.forEach(column -> sources.stored(column).digits(column));
    sources.obstacles.afford(columns.get(0).source(), Math.scalb(1.0, sources.bits(columns)));
    return sources.obstacles.any() ? Polynomial.ZERO : enumerate(columns, onRow);
  }

  private Polynomial enumerate(List<ColumnRef> columns, Function<Owner, BigDecimal> onRow) {
    if (columns.isEmpty()) {
      return Polynomial.constant(onRow);
    }
    ColumnRef column = columns.get(0);
    StoredColumns stored = sources.stored(column);
    return Polynomial.sum(
        stored.key(column).codes().stream()
            .map(
                code ->
                    Polynomial.mask(column.source(), stored.graph.product(stored.is(column, code)))
                        .times(
                            enumerate(
                                columns.subList(1, columns.size()),
                                row -> onRow.apply(row.at(column, code))))));
  }
}
