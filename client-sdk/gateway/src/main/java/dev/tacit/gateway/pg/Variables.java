package dev.tacit.gateway.pg;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import com.google.common.primitives.Ints;
import dev.tacit.gateway.user.Preferences;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.sql.type.Zones;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The settings of a connection. One that would change an answer or its form has one value. */
final class Variables {
  /** Those that a client is told of at the start. */
  static final Map<String, String> FIXED =
      Map.of(
          "server_version",
          "14.0 (Tacit)",
          "server_encoding",
          "UTF8",
          "client_encoding",
          "UTF8",
          "DateStyle",
          "ISO, YMD",
          "IntervalStyle",
          "postgres",
          "integer_datetimes",
          "on",
          "is_superuser",
          "off",
          "standard_conforming_strings",
          "on");

  static final String READ_ONLY = "default_transaction_read_only";

  private static final Map<String, String> SHOWN =
      Map.of(
          "server_version_num",
          "140000",
          "transaction_isolation",
          "repeatable read",
          "default_transaction_isolation",
          "repeatable read",
          "max_identifier_length",
          "63",
          "max_index_keys",
          "32",
          "default_table_access_method",
          "encrypted",
          "lc_collate",
          "C",
          "lc_ctype",
          "C");
  private static final String STREAM = "tacit.stream";
  private static final String VERIFY = "tacit.verify";
  private static final String MAX_READ = "tacit.max_read";
  private static final String GATE = "tacit.gate";
  private static final String FLAG = "on|off|true|false";
  private static final String DURATION = "\\d{1,9} ?(ms|s|min)?";
  private static final String ANY = ".{0,200}";
  private static final int MOST_SETTINGS = 200;

  /**
   * PostgreSQL's hints to its planner and its log, and an application's own settings. They change
   * nothing.
   */
  private static final Pattern IDLE =
      Pattern.compile(
          "(enable|jit|log)_\\w{1,60}|\\w{0,20}work_mem|\\w{1,30}_cost|max_parallel_\\w{1,30}|plan_cache_mode|(?!tacit\\.)\\w{1,63}\\.\\w{1,63}");

  /** What each starts as, and may be set to. A double always has its shortest exact digits. */
  private static final Map<String, Setting> SETTABLE =
      Stream.of(
              new Setting(READ_ONLY, "off", FLAG),
              new Setting(STREAM, "off", FLAG),
              new Setting(VERIFY, "off", FLAG),
              new Setting(GATE, "off", FLAG),
              new Setting(MAX_READ, "", "\\d{1,9}"),
              new Setting("tacit.max_rows", "", "\\d{1,9}"),
              new Setting("application_name", "", ANY),
              new Setting("bytea_output", "hex", "hex"),
              new Setting("check_function_bodies", "on", FLAG),
              new Setting("client_encoding", "", "utf-?8|unicode|sql_ascii"),
              new Setting("client_min_messages", "notice", "\\w{1,9}"),
              new Setting("datestyle", "", "iso\\b.{0,9}"),
              new Setting(
                  "default_transaction_isolation", "", "read (un)?committed|repeatable read"),
              new Setting("extra_float_digits", "1", "[1-3]"),
              new Setting("idle_in_transaction_session_timeout", "0", "0"),
              new Setting("intervalstyle", "", "postgres"),
              new Setting("jit", "off", FLAG),
              new Setting("lock_timeout", "0", DURATION),
              new Setting("role", "none", ANY),
              new Setting("row_security", "on", FLAG),
              new Setting(
                  "search_path",
                  "public",
                  "(?=.*\\bpublic\\b)(\"?(\\$user|public|pg_catalog)\"?( ?, ?|$)){1,9}"),
              new Setting("standard_conforming_strings", "", "on"),
              new Setting("statement_timeout", "0", DURATION),
              new Setting("synchronous_commit", "on", FLAG + "|local"),
              new Setting("timezone", "", ".{1,64}"))
          .collect(Collectors.toUnmodifiableMap(Setting::name, setting -> setting));

  final UndoLog undo = new UndoLog();
  private final Login login;
  private final Map<String, String> values = new HashMap<>();

  /** Those of SET LOCAL, which hide the others until the transaction ends. */
  private final Map<String, String> local = new HashMap<>();

  private final Map<String, String> initial;

  /** Kept until a value changes, since every statement and parameter asks. */
  private @Nullable Preferences preferences;

  private record Setting(String name, String initial, String allowed) {}

  /** RESET goes back to the parameters of the start-up message. */
  Variables(Login login, Map<String, String> parameters, ZoneId zone, long maxRead) {
    this.login = login;
    SETTABLE.values().forEach(setting -> values.put(setting.name, setting.initial));
    values.put("timezone", Zones.shown(zone));
    values.put(MAX_READ, Long.toString(maxRead));
    parameters.forEach(
        (name, value) -> {
          if (SETTABLE.containsKey(name.toLowerCase(Locale.ROOT))) {
            set(name, value.replaceFirst("^'(.*)'$", "$1"), false);
          }
        });
    Matcher option =
        Pattern.compile("(?:-c ?|--)([\\w.]+)=((?:\\\\.|\\S){0,200})")
            .matcher(parameters.getOrDefault("options", ""));
    while (option.find()) {
      set(option.group(1), option.group(2).replaceAll("\\\\(.)", "$1"), false);
    }
    initial = Map.copyOf(values);
    undo.clear();
  }

  Login login() {
    return login;
  }

  /** With {@code briefly}, until the transaction ends. */
  void set(String name, String value, boolean briefly) {
    String key = name.toLowerCase(Locale.ROOT);
    Setting setting = SETTABLE.get(key);
    if (setting == null
        && (!IDLE.matcher(key).matches() || values.size() + local.size() >= MOST_SETTINGS)) {
      throw unknown();
    } else if (!value.toLowerCase(Locale.ROOT).matches(setting == null ? ANY : setting.allowed)) {
      throw new PgException(
          "22023",
          key.equals(MAX_READ)
              ? MAX_READ
                  + " is a whole number of megabytes, with no unit. Give one, or 0 to forbid reads."
              : "The gateway does not support that value of " + key + ". Leave it as it is.");
    } else if (key.equals("role")
        && !value.equalsIgnoreCase("none")
        && !value.equalsIgnoreCase(login.user())) {
      throw new PgException("42501", "A user has no other role. Connect as that user.");
    }
    put(key, key.equals("timezone") ? zoneName(value) : value, briefly);
  }

  private void put(String key, String value, boolean briefly) {
    String lasting = values.get(key);
    String brief = local.remove(key);
    undo.add(
        () -> {
          values.compute(key, (same, now) -> lasting);
          local.compute(key, (same, now) -> brief);
          preferences = null;
        });
    (briefly ? local : values).put(key, value);
    preferences = null;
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
  void reset(String name, boolean briefly) {
    Sets.union(values.keySet(), local.keySet()).immutableCopy().stream()
        .filter(key -> name.equals("all") || key.equals(name))
        .forEach(key -> put(key, initial.getOrDefault(key, ""), briefly));
  }

  void endTransaction() {
    undo.clear();
    if (!local.isEmpty()) {
      local.clear();
      preferences = null;
    }
  }

  Map<String, String> all() {
    Map<String, String> all = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    Stream.of(values, local, FIXED, SHOWN).forEach(all::putAll);
    all.put("session_authorization", login.user());
    all.put(
        "transaction_read_only", readOnly() || !login.caller().user().changesAny() ? "on" : "off");
    return all;
  }

  String show(String name) {
    return Optional.ofNullable(all().get(name)).orElseThrow(Variables::unknown);
  }

  /** Of one that can be set. */
  String value(String key) {
    return local.getOrDefault(key, values.getOrDefault(key, ""));
  }

  boolean readOnly() {
    return isOn(READ_ONLY);
  }

  private boolean isOn(String key) {
    return Set.of("on", "true").contains(value(key).toLowerCase(Locale.ROOT));
  }

  ZoneId zone() {
    return requireNonNull(preferences().timeZone());
  }

  Preferences preferences() {
    if (preferences == null) {
      preferences =
          new Preferences(
              Ints.tryParse(value("tacit.max_rows")),
              Long.valueOf(value(MAX_READ)),
              Zones.setting(value("timezone")),
              isOn(STREAM),
              isOn(VERIFY),
              isOn(GATE));
    }
    return preferences;
  }

  /** Of statement_timeout or lock_timeout; 0 for none. */
  long millis(String key) {
    String text = value(key).toLowerCase(Locale.ROOT);
    long unit = text.endsWith("min") ? 60_000 : text.matches(".*[^m]s") ? 1000 : 1;
    return unit * Long.parseLong(text.replaceAll("\\D", ""));
  }

  private static PgException unknown() {
    return new PgException(
        "42704", "The gateway has no such setting. SHOW ALL lists those that it has.");
  }
}
