package dev.tacit.sql.secret;

import dev.tacit.protocol.plan.Comparison;
import dev.tacit.protocol.table.DataType;
import dev.tacit.sql.Position;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Typing;
import java.util.List;

/** A secret as one side of a comparison, whose type it will take. Calcite sees only its number. */
public final class ComparedSecret extends OpaqueOperator {
  ComparedSecret(int secret, Position position) {
    super(
        "?" + secret,
        "?" + secret,
        false,
        none -> new Expr.Hidden(secret, DataType.TEXT, position));
  }

  /** The comparison of an operand, which stands first, with this secret. */
  public Expr match(Expr operand, Comparison comparison) {
    Expr.Hidden secret = (Expr.Hidden) build(List.of());
    Expr key = secret.position().locate(() -> Typing.sortKey(operand));
    return new Expr.Match(key, comparison, secret.secret(), 1, secret.position());
  }
}
