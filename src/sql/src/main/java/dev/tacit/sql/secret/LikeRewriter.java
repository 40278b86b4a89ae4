package dev.tacit.sql.secret;

import dev.tacit.protocol.plan.Comparison;
import dev.tacit.protocol.table.DataType;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Typing;
import dev.tacit.sql.function.Library;
import dev.tacit.sql.function.LikePattern;
import dev.tacit.sql.parse.Parser;
import dev.tacit.sql.secret.Terms.Constant;
import dev.tacit.sql.secret.Terms.Term;
import dev.tacit.sql.secret.Terms.Tree;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.fun.SqlLikeOperator;
import org.jspecify.annotations.Nullable;

/** Rewrites LIKE and ILIKE. A hidden pattern is one secret, with its escape and its case. */
record LikeRewriter(Terms terms, SqlCall call) {
  Term rewrite(List<Term> parts) {
    SqlLikeOperator operator = (SqlLikeOperator) call.getOperator();
    Object escape =
        parts.size() < 3
            ? LikePattern.DEFAULT_ESCAPE
            : parts.get(2) instanceof Constant given ? given.literal().value() : null;
    if (parts.get(0) instanceof Tree operand
        && Terms.hidden(parts.get(1))
        && escape instanceof String escapeText) {
      LikePattern pattern =
          parts.get(1) instanceof Constant constant
                  && constant.literal().value() instanceof String text
              ? Parser.position(call.operand(1))
                  .locate(() -> new LikePattern(text, escapeText, !operator.isCaseSensitive()))
              : null;
      return terms.match(
          operand,
          operator.isNegated() ? Comparison.NOT_LIKE : Comparison.LIKE,
          List.of(parts.get(1)),
          pattern,
          1);
    }
    Term like = plainLike(parts, escape);
    return operator.isNegated() ? terms.apply(Builtin.NOT, call, List.of(like)) : like;
  }

  /** ILIKE and ESCAPE become a plain LIKE. */
  private Term plainLike(List<Term> parts, @Nullable Object escape) {
    Term pattern = parts.get(1);
    if (parts.size() > 2) {
      if (!(pattern instanceof Constant && escape instanceof String mark)) {
        throw ScalarRewriter.unsupported(
            call, "ESCAPE with a pattern that is no constant", "Escape with \\ in the pattern.");
      }
      pattern =
          terms.apply(
              "ESCAPE",
              false,
              call,
              parts.subList(1, 3),
              args ->
                  ((Expr.Literal) args.get(0)).value() instanceof String text
                      ? new Expr.Literal(LikePattern.withDefaultEscape(text, mark), DataType.TEXT)
                      : args.get(0));
    }
    UnaryOperator<Term> folded =
        text ->
            ((SqlLikeOperator) call.getOperator()).isCaseSensitive()
                ? text
                : terms.apply(
                    "LOWER",
                    false,
                    call,
                    List.of(text),
                    args -> Typing.call(Library.named("LOWER", 1).orElseThrow(), args));
    return terms.apply(
        Builtin.LIKE, call, List.of(folded.apply(parts.get(0)), folded.apply(pattern)));
  }
}
