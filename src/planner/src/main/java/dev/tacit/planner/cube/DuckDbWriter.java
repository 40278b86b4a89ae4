package dev.tacit.planner.cube;

import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.protocol.table.Values;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Expr.Call;
import dev.tacit.sql.algebra.Instants;
import dev.tacit.sql.algebra.SqlWriter;
import dev.tacit.sql.algebra.Typing;
import dev.tacit.sql.function.LikePattern;
import dev.tacit.sql.function.ScalarFunction;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Writes SQL that DuckDB computes exactly as PostgreSQL would, for what {@link Exact} admits. */
final class DuckDbWriter extends SqlWriter {
  /** DuckDB computes wider decimals in 128 bits only if an operand is already that wide. */
  static final int NARROW_DIGITS = 18;

  private final Function<TableInfo, String> relations;

  DuckDbWriter(Function<TableInfo, String> relations) {
    this.relations = relations;
  }

  @Override
  protected String table(TableInfo table) {
    return relations.apply(table);
  }

  @Override
  protected String secret(Expr.Secretive secret) {
    throw new IllegalArgumentException("a secret cannot reach the database");
  }

  @Override
  protected String literal(Expr.Literal literal) {
    Object value = literal.value();
    if (value == null) {
      return cast("NULL", literal.type());
    }
    return value instanceof BigDecimal || value instanceof Instant
        ? cast(quote(Values.text(value)), literal.type())
        : super.literal(new Expr.Literal(value, literal.type().carrier()));
  }

  @Override
  protected String call(Call call) {
    List<String> args =
        IntStream.range(0, call.args().size()).mapToObj(i -> argument(call, i)).toList();
    return switch (call.builtin()) {
      case DIVIDE -> args.get(0) + " // " + args.get(1);
      case LIKE -> call(call, args) + " ESCAPE " + quote(LikePattern.DEFAULT_ESCAPE);
      case ROUND ->
          cast(
              "ROUND("
                  + cast(
                      args.get(0),
                      DataType.decimal(
                          Math.min(
                              call.args().get(0).type().precision() + 1, DataType.MAX_PRECISION),
                          call.args().get(0).type().scale()))
                  + ", "
                  + super.literal((Expr.Literal) call.args().get(1))
                  + ")",
              call.type());
      case EPOCH_DAY -> "(" + args.get(0) + " - DATE '1970-01-01')";
      case ADD_MONTHS ->
          "(CAST("
              + args.get(0)
              + " AS TIMESTAMP) + to_months(CAST("
              + args.get(1)
              + " AS INTEGER)))";
      case ADD_SECONDS ->
          "(CAST("
              + args.get(0)
              + " AS TIMESTAMP) + to_microseconds(CAST(CAST("
              + args.get(1)
              + (call.args().get(1).type().scale() == 0 ? " AS BIGINT" : " AS DECIMAL(26,6)")
              + ") * 1000000 AS BIGINT)))";
      case WALL_TIME, INSTANT_OF ->
          ZoneFunctions.sql(
              call.builtin(),
              cast(args.get(0), DataType.TIMESTAMP),
              Instants.zone(call.args().get(1)).orElseThrow());
      // DuckDB has a year 0.
      case YEAR -> cast("year(%1$s) + era(%1$s) - 1".formatted(args.get(0)), call.type());
      case MONTH, DAY, HOUR, MINUTE, CAST ->
          cast(call.builtin() == Builtin.CAST ? args.get(0) : call(call, args), call.type());
      default ->
          Optional.ofNullable(call.function())
              .map(ScalarFunction::duckDb)
              .map(format -> cast(format.formatted(args.toArray()), call.type()))
              .orElseGet(() -> call(call, args));
    };
  }

  /** Numbers are cast to a type that holds the result, so DuckDB's own typing never decides. */
  private String argument(Call call, int index) {
    Expr arg = call.args().get(index);
    if (!arg.type().numeric()) {
      return operand(arg);
    }
    return switch (call.builtin()) {
      case MULTIPLY ->
          cast(
              operand(arg),
              call.type().kind() == DataType.Kind.INTEGER
                  ? call.type()
                  : DataType.decimal(
                      call.type().precision() > NARROW_DIGITS
                          ? call.type().precision()
                          : arg.type().precision(),
                      arg.type().scale()));
      case DIVIDE -> cast(operand(arg), Typing.common(call.args()));
      case ADD, SUBTRACT, MOD, NEGATE, ABS, CASE, COALESCE, NULLIF ->
          cast(operand(arg), call.type());
      default -> {
        DataType common =
            call.builtin().comparison() ? Typing.common(call.args()) : DataType.BIGINT;
        yield common.kind() != DataType.Kind.INTEGER ? cast(operand(arg), common) : operand(arg);
      }
    };
  }

  private static String cast(String sql, DataType type) {
    return "CAST("
        + sql
        + " AS "
        + (type.kind() == DataType.Kind.INTEGER && type.precision() > NARROW_DIGITS
            ? "HUGEINT"
            : DuckDbTypes.computed(type))
        + ")";
  }
}
