package dev.tacit.gateway.pg;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import dev.tacit.gateway.user.Preferences;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.sql.type.Zones;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The settings of a connection. One that would change an answer or its form has one value. */
final class Variables {
  /** Those that a client is told of at the start. */
  static final Map<String, String> FIXED =
      Map.of(
          "server_version", "14.0 (Tacit)",
          "server_encoding", "UTF8",
          "client_encoding", "UTF8",
          "DateStyle", "ISO, YMD",
          "integer_datetimes", "on",
          "standard_conforming_strings", "on");

  private static final Map<String, String> SHOWN =
      Map.of(
          "server_version_num", "140000",
          "transaction_isolation", "repeatable read",
          "search_path", "public");

  static final String READ_ONLY = "default_transaction_read_only";

  private static final String STREAM = "tacit.stream";
  private static final String VERIFY = "tacit.verify";
  private static final String MAX_READ = "tacit.max_read";
  private static final String GATE = "tacit.gate";

  /** What each may be set to. A double always has its shortest exact digits. */
  private static final Map<String, String> SETTABLE =
      ImmutableMap.<String, String>builder()
          .put(READ_ONLY, "on|off|true|false")
          .put(STREAM, "on|off|true|false")
          .put(VERIFY, "on|off|true|false")
          .put(GATE, "on|off|true|false")
          .put(MAX_READ, "\\d{1,9}")
          .putAll(
              Map.of(
                  "application_name",
                  ".{0,200}",
                  "client_encoding",
                  "utf-?8|unicode|sql_ascii",
                  "client_min_messages",
                  "\\w{1,9}",
                  "datestyle",
                  "iso\\b.{0,9}",
                  "extra_float_digits",
                  "[1-3]",
                  "search_path",
                  "(\\$user ?, ?)?public",
                  "standard_conforming_strings",
                  "on",
                  "timezone",
                  ".{1,64}",
                  "statement_timeout",
                  "\\d{1,9} ?(ms|s|min)?",
                  "tacit.max_rows",
                  "\\d{1,9}"))
          .buildOrThrow();

  private final Map<String, String> values = new HashMap<>();
  private Map<String, String> initial = Map.of();

  /** The last that were read, and of which values, since every statement and parameter asks. */
  private @Nullable Preferences preferences;

  private Map<String, String> preferred = Map.of();

  Variables(ZoneId zone, long maxRead) {
    values.put("timezone", Zones.shown(zone));
    values.put(STREAM, "off");
    values.put(VERIFY, "off");
    values.put(GATE, "off");
    values.put(MAX_READ, Long.toString(maxRead));
  }

  /** Takes the parameters of a start-up message, which RESET then goes back to. */
  void start(Map<String, String> parameters) {
    parameters.forEach(
        (name, value) -> {
          if (SETTABLE.containsKey(name.toLowerCase(Locale.ROOT))) {
            set(name, value);
          }
        });
    Matcher option =
        Pattern.compile("(?:-c ?|--)([\\w.]+)=(\\S*)")
            .matcher(parameters.getOrDefault("options", ""));
    while (option.find()) {
      set(option.group(1), option.group(2));
    }
    initial = Map.copyOf(values);
  }

  void set(String name, String value) {
    String key = name.toLowerCase(Locale.ROOT);
    String allowed = SETTABLE.get(key);
    if (allowed == null) {
      throw unknown();
    } else if (!value.toLowerCase(Locale.ROOT).matches(allowed)) {
      throw new PgException(
          "22023",
          key.equals(MAX_READ)
              ? MAX_READ
                  + " is a whole number of megabytes, with no unit. Give one, or 0 to forbid reads."
              : "The gateway does not support that value of " + key + ". Leave it as it is.");
    }
    values.put(key, key.equals("timezone") ? zoneName(value) : value);
  }

  /** Drivers read back the POSIX name that they sent, such as GMT-05:00. */
  private static String zoneName(String value) {
    try {
      String shown = Zones.shown(Zones.setting(value));
      return value.matches("[A-Za-z]{3}[+-][\\d:]+") ? value.toUpperCase(Locale.ROOT) : shown;
    } catch (TacitException e) {
      throw new PgException("22023", String.valueOf(e.getMessage()));
    }
  }

  /** {@code all} stands for each. */
  void reset(String name) {
    values.keySet().removeIf(key -> name.equals("all") || key.equals(name));
    initial.forEach(values::putIfAbsent);
  }

  String show(String name) {
    return Stream.of(FIXED, SHOWN, values)
        .flatMap(map -> map.entrySet().stream())
        .filter(entry -> entry.getKey().equalsIgnoreCase(name))
        .map(Map.Entry::getValue)
        .findFirst()
        .or(() -> Optional.of("").filter(unset -> SETTABLE.containsKey(name)))
        .orElseThrow(Variables::unknown);
  }

  boolean readOnly() {
    return isOn(READ_ONLY);
  }

  private boolean isOn(String name) {
    return Set.of("on", "true").contains(values.getOrDefault(name, "").toLowerCase(Locale.ROOT));
  }

  ZoneId zone() {
    return requireNonNull(preferences().timeZone());
  }

  Preferences preferences() {
    if (preferences == null || !preferred.equals(values)) {
      String rows = values.get("tacit.max_rows");
      preferences =
          new Preferences(
              rows == null ? null : Integer.valueOf(rows),
              Long.valueOf(show(MAX_READ)),
              Zones.setting(show("timezone")),
              isOn(STREAM),
              isOn(VERIFY),
              isOn(GATE));
      preferred = Map.copyOf(values);
    }
    return preferences;
  }

  /** 0 for none. */
  long timeoutMillis() {
    String text = values.getOrDefault("statement_timeout", "").toLowerCase(Locale.ROOT);
    if (text.isEmpty()) {
      return 0;
    }
    long unit = text.endsWith("min") ? 60_000 : text.matches(".*[^m]s") ? 1000 : 1;
    return unit * Long.parseLong(text.replaceAll("\\D", ""));
  }

  private static PgException unknown() {
    return new PgException(
        "42704",
        "The gateway has no such setting. It has " + new TreeSet<>(SETTABLE.keySet()) + ".");
  }
}
