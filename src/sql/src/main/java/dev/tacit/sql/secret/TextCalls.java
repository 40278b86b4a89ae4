package dev.tacit.sql.secret;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Declared;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Typing;
import dev.tacit.sql.function.LikePattern;
import dev.tacit.sql.secret.FunctionRegistry.Entry;
import dev.tacit.sql.secret.Terms.Term;
import dev.tacit.sql.type.NumberTypes;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The functions of text that are more than a call of the library. */
final class TextCalls {
  static final List<Entry> ALL =
      List.of(
          Entry.of("||", 2, call -> call.typed("||", TextCalls::joined, call.all())),
          Entry.variadic("CONCAT", 1, call -> concat(call, 0, UnaryOperator.identity())),
          Entry.variadic("CONCAT_WS", 2, TextCalls::separated),
          Entry.of("LENGTH", 1, Builtin.LENGTH),
          Entry.of("CHAR_LENGTH", 1, Builtin.LENGTH),
          Entry.of("CHARACTER_LENGTH", 1, Builtin.LENGTH),
          Entry.of("SUBSTRING", 2, 3, TextCalls::substring),
          Entry.of("SUBSTR", 2, 3, TextCalls::substr),
          Entry.of("LEFT", 2, call -> call.library("LEFT", call.at(0), call.structure(1))),
          Entry.of("RIGHT", 2, call -> call.library("RIGHT", call.at(0), call.structure(1))),
          Entry.of(
              "STARTS_WITH",
              2,
              call ->
                  call.apply(Builtin.EQUAL, call.library("STRPOS", call.all()), call.number(1))),
          Entry.of("LTRIM", 1, call -> call.library("LTRIM", call.at(0), call.text(" "))),
          Entry.of("RTRIM", 1, call -> call.library("RTRIM", call.at(0), call.text(" "))),
          Entry.of("BTRIM", 1, 2, TextCalls::trim),
          Entry.of("OCTET_LENGTH", 1, call -> padded(call, "OCTET_LENGTH", call.all())),
          Entry.of("~", 2, call -> padded(call, "REGEXP_LIKE", call.all())),
          Entry.of("~*", 2, TextCalls::matchesAnyCase),
          Entry.of(
              "!~", 2, call -> call.apply(Builtin.NOT, padded(call, "REGEXP_LIKE", call.all()))),
          Entry.of("!~*", 2, call -> call.apply(Builtin.NOT, matchesAnyCase(call))),
          Entry.of("SIMILAR_TO", 2, 3, TextCalls::similar));

  private static final int MAX_POSITION = 999;

  private TextCalls() {}

  /** One side must be text, and the other is cast to it. */
  private static Expr joined(List<Expr> args) {
    if (args.stream().noneMatch(arg -> arg.type().characters())
        || args.stream()
            .anyMatch(arg -> arg.type().is(Declared.JSONB) || arg.type().is(Declared.BYTEA))) {
      throw new TacitException(
          ErrorCode.INVALID_QUERY,
          "The operator || cannot join %s and %s. Cast them to TEXT."
              .formatted(args.get(0).type(), args.get(1).type()));
    }
    return Typing.call(
        Builtin.CONCAT,
        args.stream()
            .map(arg -> arg.type().equals(DataType.TEXT) ? arg : Typing.cast(arg, DataType.TEXT))
            .toList());
  }

  /** The arguments from {@code first} on that are not NULL, each as {@code part} makes it. */
  private static Term concat(FunctionRewriter call, int first, UnaryOperator<Term> part) {
    return IntStream.range(first, call.count())
        .mapToObj(i -> part.apply(call.typed("SHOWN", TextCalls::shown, call.at(i))))
        .map(text -> call.apply(Builtin.COALESCE, text, call.text("")))
        .reduce((a, b) -> call.apply(Builtin.CONCAT, a, b))
        .orElseThrow();
  }

  /** CONCAT takes a value as it is shown, and a Boolean is shown as t or f. */
  private static Expr shown(List<Expr> args) {
    Expr text = Typing.cast(Typing.padded(args.get(0)), DataType.TEXT);
    return args.get(0).type().equals(DataType.BOOLEAN)
        ? Typing.call(Builtin.LEFT, text, Typing.integer(1))
        : text;
  }

  /** Each part follows a separator, and the first separator is cut off. */
  private static Term separated(FunctionRewriter call) {
    return call.library(
        "SUBSTRING_OF",
        concat(call, 1, part -> call.apply(Builtin.CONCAT, call.at(0), part)),
        call.apply(Builtin.ADD, call.apply(Builtin.LENGTH, call.at(0)), call.number(1)),
        call.number(Integer.MAX_VALUE));
  }

  /** The second argument may be a pattern. */
  private static Term substring(FunctionRewriter call) {
    return substring(call, UnaryOperator.identity());
  }

  private static Term substr(FunctionRewriter call) {
    return substring(
        call,
        start ->
            start instanceof Terms.Constant constant && constant.literal().type().characters()
                ? call.cast(start, NumberTypes.INTEGER)
                : start);
  }

  private static Term substring(FunctionRewriter call, UnaryOperator<Term> position) {
    Term[] args =
        IntStream.range(0, call.count())
            .mapToObj(i -> i == 0 ? call.at(0) : position.apply(call.structure(i)))
            .toArray(Term[]::new);
    return Stream.of(args).skip(1).allMatch(arg -> FunctionRewriter.isShown(arg, 1, MAX_POSITION))
        ? call.apply(Builtin.SUBSTRING, args)
        : call.library("SUBSTRING_OF", args);
  }

  private static Term trim(FunctionRewriter call) {
    return call.typed(
        "BTRIM",
        args -> Typing.call(Builtin.LTRIM, Typing.call(Builtin.RTRIM, args), args.get(1)),
        call.at(0),
        call.count() == 1 ? call.text(" ") : call.at(1));
  }

  /** These see the spaces that fill a CHAR, and other functions do not. */
  private static Term padded(FunctionRewriter call, String function, Term... args) {
    args[0] = call.typed("PADDED", typed -> Typing.padded(typed.get(0)), args[0]);
    return call.library(function, args);
  }

  private static Term matchesAnyCase(FunctionRewriter call) {
    return padded(call, "REGEXP_LIKE", call.at(0), call.at(1), call.text("i"));
  }

  private static Term similar(FunctionRewriter call) {
    return padded(
        call,
        "REGEXP_LIKE",
        call.at(0),
        call.library(
            "SIMILAR_REGEX",
            call.at(1),
            call.count() == 2 ? call.text(LikePattern.DEFAULT_ESCAPE) : call.at(2)));
  }
}
