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
    if (SqlText.changesRows(sql)) {
      return Optional.of(
          SqlText.firstWord(sql).equals("INSERT")
              ? new InsertParser().parse(sql, List.of(arguments)).get(0)
              : new Modify(new RowSyntax(sql, arguments)));
    } else if (!SqlText.defines(sql)) {
      return Optional.empty();
    } else if (!arguments.isEmpty()) {
      throw new TacitException(
          ErrorCode.INVALID_PARAMETER,
          "This statement takes no parameters. Run it with no value bound.");
    }
    return Optional.of(Parsed.guarded(() -> Definitions.parse(sql)));
  }
}
