package dev.tacit.sql.resolve;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.DataType;
import dev.tacit.sql.algebra.AggregateKind;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Frame;
import dev.tacit.sql.algebra.HiddenTypes;
import dev.tacit.sql.algebra.SortOrder;
import dev.tacit.sql.algebra.Statistics;
import dev.tacit.sql.algebra.Typing;
import dev.tacit.sql.algebra.Window;
import dev.tacit.sql.algebra.WindowFunction;
import dev.tacit.sql.secret.RowsOperator;
import dev.tacit.sql.type.NumberTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Types the window functions of one SELECT, and makes a source that has their values. */
final class Windows {
  private static final Expr COUNT = Typing.rowCount();

  private final Context context;
  private final int id;
  private final Carried carried;
  private final List<Window> windows = new ArrayList<>();

  Windows(Block input, Context context) {
    this.context = context;
    this.id = context.newSource();
    this.carried = new Carried(input);
  }

  /** The value of a call, in terms of the source. */
  Expr add(RowsOperator.Over call, List<Expr> operands) {
    List<Expr> args = operands.subList(0, call.arguments());
    WindowFunction function = WindowFunction.named(call.function()).orElse(null);
    if (call.function().equals(AggregateKind.STRING_AGG.name())) {
      return column(WindowFunction.STRING_AGG, Grouping.texts(args), Typing.NULL, call, operands);
    }
    if (function == null) {
      return Statistics.expand(
          Typing.aggregation(AggregateKind.valueOf(call.function()), args, false),
          part ->
              column(
                  WindowFunction.valueOf(part.kind().name()), part.args(), part, call, operands));
    }
    List<Expr> typed = new ArrayList<>(args);
    if (function == WindowFunction.NTILE || args.size() > 1) {
      typed.set(Math.min(1, args.size() - 1), count(args.get(Math.min(1, args.size() - 1))));
    }
    Expr like =
        switch (function) {
          case ROW_NUMBER, RANK, DENSE_RANK -> COUNT;
          case PERCENT_RANK, CUME_DIST -> new Expr.Field(0, DataType.DOUBLE);
          case NTILE -> new Expr.Literal(null, NumberTypes.INTEGER);
          default -> {
            Expr value =
                Typing.call(Builtin.COALESCE, args.get(0), args.get(args.size() == 3 ? 2 : 0));
            typed.set(0, choice(value, 0));
            if (args.size() == 3) {
              typed.set(2, choice(value, 1));
            }
            yield Typing.call(Builtin.NULLIF, value, value);
          }
        };
    return column(function, typed, like, call, operands);
  }

  /** One of the values among which a call chooses, in the type of the result. */
  private static Expr choice(Expr among, int index) {
    Expr value = among.args().get(index);
    return HiddenTypes.openedClock(value, among.type(), among.args())
        .orElseGet(() -> Typing.standIn(value, among.type()));
  }

  private static Expr count(Expr value) {
    if (!value.type().numeric() && !value.constant()) {
      throw invalid("A count of rows must be a whole number. Cast it to INTEGER.");
    }
    return value.type().kind() == DataType.Kind.INTEGER
        ? value
        : Typing.cast(value, DataType.BIGINT);
  }

  /** {@code like} has the type of the result. */
  private Expr column(
      WindowFunction function,
      List<Expr> args,
      Expr like,
      RowsOperator.Over call,
      List<Expr> operands) {
    int keysStart = call.arguments() + call.partition();
    int keysEnd = keysStart + call.order().size();
    List<Expr> keys = operands.subList(keysStart, keysEnd);
    List<SortOrder.Key> order = new ArrayList<>();
    for (RowsOperator.Direction direction : call.order()) {
      order.add(
          new SortOrder.Key(
              key(keys.get(order.size())), direction.descending(), direction.nullsFirst()));
    }
    Frame frame = function.readsFrame() ? call.frame() : Frame.DEFAULT;
    List<Integer> limits = new ArrayList<>();
    for (Frame.Bound bound : frame.offsetBounds()) {
      Expr offset = operands.get(keysEnd + limits.size());
      limits.add(
          key(frame.unit() == Frame.Unit.RANGE ? moved(call, keys, bound, offset) : count(offset)));
    }
    Window window =
        new Window(
            function,
            args.stream().map(carried::column).toList(),
            operands.subList(call.arguments(), keysStart).stream().map(this::key).toList(),
            order,
            frame,
            limits,
            like.type());
    if (!windows.contains(window)) {
      windows.add(window);
    }
    return Expr.ColumnRef.to(id, windows.indexOf(window), like);
  }

  private int key(Expr value) {
    return carried.column(context.sortKey(value));
  }

  private static Expr moved(
      RowsOperator.Over call, List<Expr> keys, Frame.Bound bound, Expr offset) {
    if (keys.size() != 1) {
      throw invalid("A RANGE with an offset needs one sort key. Give it one, or count ROWS.");
    }
    boolean lower = (bound == Frame.Bound.PRECEDING) != call.order().get(0).descending();
    return Typing.call(
        lower ? Builtin.SUBTRACT : Builtin.ADD,
        keys.get(0),
        Typing.amount(offset, keys.get(0).type()));
  }

  private static TacitException invalid(String message) {
    return new TacitException(ErrorCode.INVALID_QUERY, message);
  }

  /** The rows with those outputs, which read the input's columns and the values of the calls. */
  Block select(List<Expr> outputs) {
    List<Expr> lifted = outputs.stream().map(one -> carried.lift(one, id, windows.size())).toList();
    return new Block(
        new Block.Windowed(id, List.copyOf(windows), carried.block()), List.of(), lifted, null);
  }

  /** DISTINCT ON: the first row in that order for each value of the keys. */
  static Ordered firstOfEach(
      Block rows, List<Expr> keys, List<Ordered.Key> order, Context context) {
    Windows windows = new Windows(rows, context);
    Expr number =
        windows.add(
            new RowsOperator.Over(
                WindowFunction.ROW_NUMBER.name(),
                0,
                keys.size(),
                order.stream()
                    .map(key -> new RowsOperator.Direction(key.descending(), key.nullsFirst()))
                    .toList(),
                Frame.DEFAULT),
            Stream.concat(keys.stream(), order.stream().map(Ordered.Key::value)).toList());
    Block numbered =
        windows.select(
            Stream.concat(rows.outputs().stream(), order.stream().map(Ordered.Key::value))
                .toList());
    int width = rows.outputs().size();
    return new Ordered(
        numbered
            .select(numbered.outputs().subList(0, width))
            .and(List.of(Typing.call(Builtin.EQUAL, number, Typing.integer(1)))),
        IntStream.range(0, order.size())
            .mapToObj(
                i ->
                    new Ordered.Key(
                        numbered.outputs().get(width + i),
                        order.get(i).descending(),
                        order.get(i).nullsFirst()))
            .toList(),
        true);
  }
}
