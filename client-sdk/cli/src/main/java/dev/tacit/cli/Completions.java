package dev.tacit.cli;

import com.google.common.base.Splitter;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sql.algebra.SqlWriter;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jline.reader.Candidate;
import org.jline.reader.Completer;
import org.jline.reader.LineReader;
import org.jline.reader.ParsedLine;

/** Offers tables where one is due, and else keywords and the columns of the tables in sight. */
final class Completions implements Completer {
  private static final List<String> KEYWORDS =
      Splitter.on(' ')
          .splitToList(
              "ALL ALTER AND AS ASC AVG BETWEEN BIGINT BOOLEAN BY CASE CAST COALESCE COLUMN COUNT"
                  + " CREATE CROSS DATE DATE_TRUNC DAY DECIMAL DELETE DESC DISTINCT DOMAIN DOUBLE"
                  + " DROP ELSE END ESCAPE EXISTS EXTRACT FALSE FILTER FROM FULL GROUP HAVING IF"
                  + " ILIKE IN INNER INSERT INTERVAL INTO IS JOIN LEFT LIKE LIMIT MATERIALIZED MAX"
                  + " MEDIAN MIN MONTH NOT NULL NULLIF OFFSET ON OR ORDER OUTER PERCENTILE_CONT"
                  + " PERCENTILE_DISC PUBLIC RANGE REFRESH RIGHT ROLES ROUND SECRET SELECT SET"
                  + " STDDEV SUBSTRING SUM TABLE THEN TIMESTAMP TIMESTAMPTZ TRUE TRUST UNION UPDATE"
                  + " USING VACUUM VALUES VARCHAR VARIANCE VIEW WHEN WHERE WITH WITHIN YEAR");
  private static final Pattern BEFORE_TABLE =
      Pattern.compile("(?i)(\\b(FROM|JOIN|INTO|UPDATE|TABLE|VIEW|VACUUM)|\\\\dt?)\\s+$");
  private static final Pattern PLAIN_NAME = Pattern.compile("[\\p{L}_][\\p{L}\\p{N}_]*");

  private final Supplier<List<TableInfo>> tables;

  Completions(Supplier<List<TableInfo>> tables) {
    this.tables = tables;
  }

  @Override
  public void complete(LineReader reader, ParsedLine line, List<Candidate> candidates) {
    String word = line.word();
    if (Statements.rest(line.line().substring(0, line.cursor())).endsInProse()) {
      return;
    }
    String typed = comparable(word);
    offers(line.line(), line.line().substring(0, line.cursor() - word.length()), word)
        .filter(offer -> comparable(offer).startsWith(typed))
        // The editor would print a name as it is.
        .filter(offer -> InertWriter.line(offer).equals(offer))
        .distinct()
        .forEach(offer -> candidates.add(new Candidate(offer)));
  }

  private Stream<String> offers(String statement, String before, String word) {
    List<TableInfo> all = tables.get();
    if (BEFORE_TABLE.matcher(before).find()) {
      // A granted table is owner.table.
      return all.stream()
          .map(
              table ->
                  Arrays.stream(table.name().split("\\.", 2))
                      .map(Completions::spell)
                      .collect(Collectors.joining(".")));
    }
    Set<String> words =
        PLAIN_NAME
            .matcher(comparable(statement))
            .results()
            .map(found -> found.group())
            .collect(Collectors.toSet());
    List<TableInfo> named =
        all.stream()
            .filter(table -> words.contains(comparable(table.name().replaceFirst(".*\\.", ""))))
            .toList();
    int quote = word.indexOf('"');
    String qualifier =
        word.substring(0, word.lastIndexOf('.', quote < 0 ? word.length() : quote) + 1);
    Stream<String> columns =
        (named.isEmpty() ? all : named)
            .stream()
                .flatMap(table -> table.columns().stream())
                .map(column -> qualifier + spell(column.name()));
    if (quote >= 0) {
      return columns;
    }
    boolean lower = !word.isEmpty() && Character.isLowerCase(word.charAt(0));
    return Stream.concat(
        columns, KEYWORDS.stream().map(keyword -> lower ? comparable(keyword) : keyword));
  }

  private static String spell(String name) {
    return PLAIN_NAME.matcher(name).matches() && !KEYWORDS.contains(name.toUpperCase(Locale.ROOT))
        ? name
        : SqlWriter.name(name);
  }

  private static String comparable(String text) {
    return text.replace("\"", "").toLowerCase(Locale.ROOT);
  }
}
