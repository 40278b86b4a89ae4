package dev.tacit.sql.change;

import dev.tacit.sql.parse.Parser;
import dev.tacit.sql.parse.SqlText;
import dev.tacit.sql.type.Zones;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;

/** SET, RESET and SHOW of the time zone, the one setting that a session has. */
public sealed interface ZoneStatement {
  /** SET TIME ZONE. */
  record Set(ZoneId zone) implements ZoneStatement {}

  /** Back to the zone that the session started in. */
  record Reset() implements ZoneStatement {}

  /** SHOW TIME ZONE. */
  record Show() implements ZoneStatement {}

  /** Empty if the first word is another. */
  static Optional<ZoneStatement> parse(String sql) {
    if (!SqlText.firstWord(sql).matches("SET|RESET|SHOW")) {
      return Optional.empty();
    }
    List<String> words = Parser.zoneStatement(sql);
    if (words == null) {
      return Optional.of(new Show());
    }
    return Optional.of(
        words.isEmpty() || words.equals(List.of("local"))
            ? new Reset()
            : new Set(Zones.setting(String.join(" ", words))));
  }
}
