package dev.tacit.sql.syntax;

import dev.tacit.sql.type.TypeName;
import java.util.Optional;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSpecialOperator;

/** A cast in any of its spellings, a constant that follows its type among them. */
public final class Cast extends SqlSpecialOperator {
  public final TypeName type;

  Cast(TypeName type) {
    super("CAST " + type.name() + type.modifiers(), SqlKind.CAST);
    this.type = type;
  }

  /** Empty unless the node is a cast. */
  public static Optional<TypeName> target(SqlNode node) {
    return node instanceof SqlCall call && call.getOperator() instanceof Cast cast
        ? Optional.of(cast.type)
        : Optional.empty();
  }
}
