package dev.tacit.sql.change;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.sql.parse.Tokens;
import dev.tacit.sql.parse.Tokens.Kind;
import dev.tacit.sql.type.Zones;
import java.time.ZoneId;
import java.util.Optional;
import java.util.StringJoiner;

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
    Tokens tokens = new Tokens(sql);
    if (!tokens.at("SET", "RESET", "SHOW")) {
      return Optional.empty();
    }
    boolean sets = tokens.at("SET");
    ZoneStatement statement = tokens.at("SHOW") ? new Show() : new Reset();
    tokens.next();
    tokens.take("SESSION");
    if (!tokens.take("TIME", "ZONE") && !tokens.take("TIMEZONE")) {
      throw tokens.error(
          ErrorCode.UNSUPPORTED, "The only setting is the time zone. Write SET TIME ZONE 'UTC'.");
    }
    if (sets && tokens.at("TO", "=")) {
      tokens.next();
    }
    if (sets && !tokens.take("DEFAULT") && !tokens.take("LOCAL")) {
      StringJoiner value = new StringJoiner(" ");
      while (!tokens.at(Kind.END) && !tokens.at(";")) {
        value.add(tokens.next());
      }
      statement = new Set(Zones.setting(value.toString()));
    }
    tokens.end();
    return Optional.of(statement);
  }
}
