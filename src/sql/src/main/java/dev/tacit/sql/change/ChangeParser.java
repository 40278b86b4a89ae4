package dev.tacit.sql.change;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.sql.parse.SqlText;
import dev.tacit.sql.resolve.Parsed;
import java.util.List;
import java.util.Optional;

/** Sends a statement that changes a table to what reads its kind. */
final class ChangeParser {
  private ChangeParser() {}

  static Optional<Change> parse(String sql, List<?> arguments) {
    return switch (SqlText.firstWord(sql)) {
      case "INSERT" -> Optional.of(batch(sql, List.of(arguments)));
      case "UPDATE", "DELETE" -> Optional.of(ModifyParser.parse(sql, arguments));
      case "CREATE", "ALTER", "DROP", "VACUUM", "REFRESH", "TRUST" -> {
        if (!arguments.isEmpty()) {
          throw new TacitException(
              ErrorCode.INVALID_PARAMETER,
              "This statement takes no parameters. Run it with no value bound.");
        }
        yield Optional.of(Parsed.guarded(() -> Definitions.parse(sql)));
      }
      default -> Optional.empty();
    };
  }

  static Change.Insert batch(String sql, List<? extends List<?>> argumentLists) {
    if (!SqlText.firstWord(sql).equals("INSERT") || argumentLists.isEmpty()) {
      throw new TacitException(
          ErrorCode.BAD_REQUEST,
          "A batch is one INSERT and at least one list of values. Run other statements one by"
              + " one.");
    }
    return InsertParser.parse(sql, argumentLists);
  }
}
