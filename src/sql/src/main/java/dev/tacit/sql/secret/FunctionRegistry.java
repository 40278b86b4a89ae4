package dev.tacit.sql.secret;

import com.google.common.collect.Streams;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.limit.SqlLimit;
import dev.tacit.sql.algebra.AggregateKind;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.function.Library;
import dev.tacit.sql.function.ScalarFunction;
import dev.tacit.sql.secret.Terms.Term;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Every scalar function and operator that is called by name, with its numbers of arguments. */
public final class FunctionRegistry {
  private static final List<Entry> ENTRIES =
      Stream.of(
              ChoiceCalls.ALL.stream(),
              NumberCalls.ALL.stream(),
              TextCalls.ALL.stream(),
              TimeCalls.ALL.stream(),
              Library.all().map(Entry::of))
          .flatMap(entries -> entries)
          .toList();

  private static final Map<String, List<Entry>> BY_NAME =
      ENTRIES.stream().collect(Collectors.groupingBy(Entry::name));

  /** What to write for the functions of other databases, and for a few of PostgreSQL's. */
  private static final Map<String, String> INSTEAD =
      Stream.of(
              "IFNULL NVL ISNULL: COALESCE(x, y)",
              "IF IIF IFF DECODE NVL2: CASE WHEN ... THEN ... END",
              "DATEDIFF DATE_DIFF TIMESTAMPDIFF: a - b, or EXTRACT(EPOCH FROM a - b) for seconds",
              "DATEADD DATE_ADD DATE_SUB TIMESTAMPADD ADD_MONTHS: x + INTERVAL '1 month'",
              "YEAR QUARTER MONTH WEEK DAY HOUR MINUTE SECOND DAYOFWEEK DATEPART UNIX_TIMESTAMP:"
                  + " EXTRACT(unit FROM x)",
              "GETDATE SYSDATE CLOCK_TIMESTAMP TIMEOFDAY: NOW()",
              "CURDATE TODAY: CURRENT_DATE",
              "CURRENT_TIME: LOCALTIME",
              "DATE_FORMAT STRFTIME FORMAT_DATE: TO_CHAR(x, 'YYYY-MM-DD')",
              "STR_TO_DATE STRPTIME PARSE_DATE: TO_DATE(x, 'YYYY-MM-DD')",
              "FROM_UNIXTIME: TO_TIMESTAMP(seconds)",
              "TIME_BUCKET: DATE_BIN(width, x, origin)",
              "RANDOM RAND: a bound value, or MD5(id::text) for a shuffled order",
              "GEN_RANDOM_UUID: a bound value, unless it is a new row's DEFAULT or stands in"
                  + " VALUES",
              "NEXTVAL CURRVAL LASTVAL: a SERIAL column, and INSERT with RETURNING",
              "SETVAL: ALTER TABLE t ALTER id RESTART WITH the next number",
              "LEN: LENGTH(x)",
              "INSTR CHARINDEX LOCATE CONTAINS: STRPOS(text, sought)",
              "REGEXP_MATCH REGEXP_MATCHES REGEXP_EXTRACT: REGEXP_SUBSTR(x, pattern)",
              "FORMAT PRINTF: CONCAT(x, y)",
              "UNNEST: (VALUES (a), (b)) in FROM, or x = ANY(array)",
              "GROUP_CONCAT LISTAGG ARRAY_AGG JSON_AGG JSONB_AGG: STRING_AGG(x, ',')",
              "TO_NUMBER CONVERT: CAST(x AS NUMERIC)",
              "LOG2: LOG(2, x)")
          .map(line -> line.split(": ", 2))
          .flatMap(parts -> Stream.of(parts[0].split(" ")).map(name -> Map.entry(name, parts[1])))
          .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));

  private FunctionRegistry() {}

  /**
   * What a call of a name means, for some numbers of arguments.
   *
   * @param internal whether only templates and views have it, as Tacit writes them
   */
  record Entry(
      String name,
      int least,
      int most,
      boolean internal,
      Function<FunctionRewriter, Term> rewrite) {
    static Entry of(String name, int arguments, Function<FunctionRewriter, Term> rewrite) {
      return of(name, arguments, arguments, rewrite);
    }

    static Entry of(String name, int least, int most, Function<FunctionRewriter, Term> rewrite) {
      return new Entry(name, least, most, false, rewrite);
    }

    static Entry of(String name, int arguments, Builtin builtin) {
      return of(name, arguments, call -> call.apply(builtin, call.all()));
    }

    /** It takes any number of arguments from {@code least} on, up to a limit. */
    static Entry variadic(String name, int least, Function<FunctionRewriter, Term> rewrite) {
      return of(
          name,
          least,
          Integer.MAX_VALUE,
          call -> {
            SqlLimit.ARGUMENTS.require(call.count());
            return rewrite.apply(call);
          });
    }

    static Entry internal(Builtin builtin, int arguments) {
      return new Entry(
          builtin.name(), arguments, arguments, true, call -> call.apply(builtin, call.all()));
    }

    private static Entry of(ScalarFunction function) {
      return new Entry(
          function.name(),
          function.takes().size(),
          function.takes().size(),
          function.has(ScalarFunction.Trait.INTERNAL),
          call -> call.library(function.name(), call.all()));
    }
  }

  /** The names that a query may call, in capitals, and the operators that are functions. */
  public static SortedSet<String> names() {
    return Streams.concat(
            scalarNames().stream(),
            AggregateRewriter.NAMES.stream().filter(name -> !name.equals("RANKED")),
            Stream.of("GENERATE_SERIES"))
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /** Those of the {@link #names} that read one row and give one value. */
  public static List<String> scalarNames() {
    return ENTRIES.stream().filter(entry -> !entry.internal).map(Entry::name).toList();
  }

  /** An entry of the rewriter's own comes before the library's. */
  static Entry find(String name, int arguments, boolean internalToo) {
    List<Entry> named =
        BY_NAME.getOrDefault(name, List.of()).stream()
            .filter(entry -> internalToo || !entry.internal)
            .toList();
    return named.stream()
        .filter(entry -> entry.least <= arguments && arguments <= entry.most)
        .findFirst()
        .orElseThrow(
            () -> named.isEmpty() ? unknown(name, arguments) : miscounted(named, arguments));
  }

  private static TacitException miscounted(List<Entry> named, int given) {
    int least = named.stream().mapToInt(Entry::least).min().orElseThrow();
    int most = named.stream().mapToInt(Entry::most).max().orElseThrow();
    String takes =
        most == Integer.MAX_VALUE
            ? least + " or more"
            : least == most ? "" + least : least + (most == least + 1 ? " or " : " to ") + most;
    return miscounted(named.get(0).name, given, takes);
  }

  private static TacitException miscounted(String name, int given, String takes) {
    return new TacitException(
        ErrorCode.UNSUPPORTED,
        "%s with %d argument%s is not supported. Give it %s."
            .formatted(name, given, given == 1 ? "" : "s", takes));
  }

  private static TacitException unknown(String name, int arguments) {
    for (AggregateKind kind : AggregateKind.values()) {
      if (kind.name().equals(name) && kind.arity() != arguments) {
        return miscounted(name, arguments, "" + kind.arity());
      }
    }
    String remedy =
        Optional.ofNullable(INSTEAD.get(name))
            .map(form -> "Write " + form + ".")
            .or(() -> nearest(name).map(known -> "Did you mean " + known + "?"))
            .orElse("Select its arguments and compute it from the answer, or load it as a column.");
    return new TacitException(
        ErrorCode.UNSUPPORTED,
        (name.matches("\\p{Punct}+") ? "The operator " : "")
            + name
            + " is not supported. "
            + remedy);
  }

  /** Short names, such as SIN and MIN, are near by chance. */
  private static Optional<String> nearest(String name) {
    LevenshteinDistance slips = new LevenshteinDistance(name.length() < 5 ? 0 : 2);
    return Stream.concat(
            names().stream(),
            Stream.of(AggregateKind.values())
                .filter(kind -> kind != AggregateKind.RANKED)
                .map(AggregateKind::name))
        .filter(known -> slips.apply(name, known) > 0)
        .min(Comparator.comparing(known -> slips.apply(name, known)));
  }
}
