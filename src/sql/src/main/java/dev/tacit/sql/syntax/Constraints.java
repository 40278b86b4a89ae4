package dev.tacit.sql.syntax;

import java.util.Locale;
import org.apache.calcite.sql.SqlIdentifier;
import org.jspecify.annotations.Nullable;

/** Refuses the constraints of CREATE TABLE that nothing would enforce. */
public final class Constraints {
  private Constraints() {}

  public static boolean startAt(String word) {
    return refusal(word) != null;
  }

  /** Passes any name that does not start one. */
  public static void refuse(SqlIdentifier word) {
    String refusal = refusal(word.getSimple());
    if (refusal != null && !word.getParserPosition().isQuoted()) {
      throw Syntax.unsupported(word.getParserPosition(), refusal);
    }
  }

  private static @Nullable String refusal(String word) {
    return switch (word.toUpperCase(Locale.ROOT)) {
      case "PRIMARY", "UNIQUE" ->
          "PRIMARY KEY and UNIQUE would not be enforced. Write NOT NULL, and keep the values"
              + " distinct yourself.";
      case "REFERENCES", "FOREIGN" ->
          "A foreign key would not be enforced. Remove it, and give columns that are joined one"
              + " DOMAIN.";
      case "CHECK", "CONSTRAINT" ->
          "CHECK and named constraints would not be enforced. Write NOT NULL, or RANGE low TO"
              + " high.";
      default -> null;
    };
  }
}
