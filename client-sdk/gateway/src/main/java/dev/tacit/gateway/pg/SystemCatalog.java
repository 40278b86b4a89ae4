package dev.tacit.gateway.pg;

import com.google.common.base.Suppliers;
import dev.tacit.protocol.wire.UnpackedLibraries;
import dev.tacit.sdk.statement.TableDefinition;
import dev.tacit.sql.parse.SqlText.Token;
import dev.tacit.sql.secret.FunctionRegistry;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Answers what tools ask of PostgreSQL's catalog, on a throwaway DuckDB that holds the definitions
 * of tables and can reach no file. Such a query never leaves the gateway.
 */
final class SystemCatalog {
  private static final int SECONDS = 10;

  private final Variables variables;
  private final Supplier<List<TableDefinition>> tables;

  /** Gives the value of one of the {@link SessionCalls}. */
  interface Calls {
    @Nullable Object call(String function, List<@Nullable Object> arguments);
  }

  SystemCatalog(Variables variables, Supplier<List<TableDefinition>> tables) {
    this.variables = variables;
    this.tables = tables;
  }

  static boolean covers(PgSql sql) {
    if (!sql.tokens.get(0).is("SELECT", "WITH")) {
      return false;
    }
    boolean reads = sql.tokens.stream().anyMatch(token -> token.is("FROM"));
    return IntStream.range(1, sql.tokens.size()).anyMatch(i -> namesCatalog(sql, i, reads));
  }

  private static boolean namesCatalog(PgSql sql, int index, boolean reads) {
    String name = sql.tokens.get(index).text().replace("\"", "").toLowerCase(Locale.ROOT);
    boolean isType = sql.tokens.get(index - 1).is(":", "AS");
    if (name.equals("pg_catalog") && sql.matches(index + 1, ".", "")) {
      // The schema also holds the functions and types that a query of tables may use.
      return !isType
          && !FunctionRegistry.names()
              .contains(sql.tokens.get(index + 2).text().toUpperCase(Locale.ROOT));
    } else if (sql.matches(index + 1, "(")) {
      return SessionCalls.has(name)
          || (CatalogDefinitions.has("tacit_" + name)
              && !FunctionRegistry.names().contains(name.toUpperCase(Locale.ROOT)));
    }
    return name.equals("information_schema")
        || (name.startsWith("pg_") && CatalogDefinitions.has(name))
        || (!reads
            && (name.matches("reg(class|type)") || (!isType && CatalogDialect.isBareCall(name))));
  }

  Outcome query(PgSql sql, List<@Nullable Object> arguments, Calls calls) {

    Map<String, String> settings = variables.all();
    return ask(
        withCallsMade(CatalogDialect.respell(sql.text, arguments), calls, settings), settings);
  }

  /** Each call that is an output of a query with no FROM or WHERE gives way to its value. */
  private String withCallsMade(String text, Calls calls, Map<String, String> settings) {
    PgSql query = PgSql.of(text);
    StringBuilder made = new StringBuilder();
    int copied = 0;
    int depth = 0;
    boolean sets = query.tokens.stream().anyMatch(token -> token.is("set_config"));
    boolean once = query.tokens.stream().noneMatch(token -> token.is("FROM", "WHERE", "LIMIT"));
    for (int i = 1; i < query.tokens.size(); i++) {
      Token token = query.tokens.get(i);
      depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
      if (!(SessionCalls.has(token.text()) || (sets && token.is(SessionCalls.READ)))
          || !query.matches(i + 1, "(", "")) {
        continue;
      }
      if (!once || depth > 0 || !query.tokens.get(i - 1).is("SELECT", ",")) {
        throw PgException.unsupported(
            token.text().replace("tacit_", "")
                + " must be an output of a SELECT with no FROM. Call it by itself.");
      }
      PgSql given =
          query.matches(i + 2, ")")
              ? null
              : new Words(query.part(i + 2, query.tokens.size())).enclosed();
      Object value =
          calls.call(
              token.text(),
              given == null ? List.of() : ask("SELECT " + given.text, settings).rows().get(0));
      made.append(text, copied, token.start()).append(CatalogDialect.literal(value));
      copied = query.tokens.get(i + 2 + (given == null ? 0 : given.tokens.size())).end();
    }
    return made.append(text, copied, text.length()).toString();
  }

  private Outcome ask(String query, Map<String, String> settings) {
    Properties options = new Properties();
    options.putAll(
        Map.of(
            "enable_external_access",
            "false",
            "autoinstall_known_extensions",
            "false",
            "autoload_known_extensions",
            "false",
            "temp_directory",
            "",
            "memory_limit",
            "128MB",
            "threads",
            "1",
            "integer_division",
            "true",
            "default_null_order",
            "nulls_last_on_asc_first_on_desc",
            "lock_configuration",
            "true"));
    try (Connection database = DriverManager.getConnection("jdbc:duckdb:", options);
        Statement statement = database.createStatement()) {
      UnpackedLibraries.unlink();
      Supplier<CatalogRows> rows =
          Suppliers.memoize(
              () -> new CatalogRows(tables.get(), variables.login().caller().user().rights()));
      for (Map.Entry<String, String> definition : CatalogDefinitions.of(query).entrySet()) {
        statement.execute(definition.getValue());
        List<? extends List<?>> content =
            switch (definition.getKey()) {
              case "own_session" -> List.of(variables.login().row());
              case "own_settings" ->
                  settings.entrySet().stream()
                      .map(one -> List.of(one.getKey(), one.getValue()))
                      .toList();
              case "own_tables" -> rows.get().tables;
              case "own_columns" -> rows.get().columns;
              case "own_constraints" -> rows.get().constraints;
              default -> List.of();
            };
        if (!content.isEmpty()) {
          statement.execute(
              "INSERT INTO "
                  + definition.getKey()
                  + content.stream()
                      .map(CatalogDialect::literal)
                      .collect(Collectors.joining("), (", " VALUES (", ")")));
        }
      }
      statement.setQueryTimeout(SECONDS);
      try (ResultSet answer = statement.executeQuery(query)) {
        return CatalogAnswer.read(answer);
      }
    } catch (SQLException e) {

      // Its message quotes the query.
      Matcher raised =
          Pattern.compile("Error: sqlstate (42704|42P01)").matcher(String.valueOf(e.getMessage()));
      throw raised.find()
          ? new PgException(
              raised.group(1),
              "The query names a table, a type or a setting that does not exist. Check its name.")
          : PgException.unsupported(
              "The query fails on the gateway's catalog, which has only some of PostgreSQL's"
                  + " relations and functions, and cannot be joined to tables. Check it, or ask"
                  + " information_schema.");
    }
  }
}
