package dev.tacit.gateway.pg;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Iterables;
import com.google.common.hash.Hashing;
import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sdk.query.TableRights;
import dev.tacit.sdk.statement.TableDefinition;
import dev.tacit.sdk.vault.Declarations;
import dev.tacit.sql.algebra.SqlWriter;
import dev.tacit.sql.syntax.Constraint;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The rows of the tables under the catalog's views, in the order of their columns in catalog.sql.
 */
final class CatalogRows {
  private static final int FIRST_OID = 16_384;
  private static final long PUBLIC_SCHEMA = 2200;

  final List<List<?>> tables = new ArrayList<>();
  final List<List<?>> columns = new ArrayList<>();
  final List<List<?>> constraints = new ArrayList<>();
  private final Map<String, TableInfo> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final Map<Long, String> named = new HashMap<>();

  private final TableRights rights;

  CatalogRows(List<TableDefinition> definitions, TableRights rights) {
    this.rights = rights;
    definitions.forEach(one -> byName.put(one.table().name(), one.table()));
    definitions.stream().sorted(Comparator.comparing(one -> one.table().name())).forEach(this::add);
  }

  /**
   * It follows from the name, so that it holds from one query to the next, whatever is made or
   * dropped in between.
   */
  private long oid(String name) {
    long oid = (long) FIRST_OID + (Hashing.sha256().hashString(name, UTF_8).asInt() >>> 2);
    while (!named.computeIfAbsent(oid, free -> name).equals(name)) {
      oid++;
    }
    return oid;
  }

  private void add(TableDefinition definition) {
    TableInfo table = definition.table();
    Declarations declared = definition.declared();
    long oid = oid(table.name());
    // A granted table has its owner's name before a dot.
    int dot = table.name().indexOf('.');
    tables.add(
        Arrays.asList(
            oid,
            dot < 0 ? PUBLIC_SCHEMA : oid(table.name().substring(0, dot + 1)),
            dot < 0 ? "public" : table.name().substring(0, dot),
            table.name().substring(dot + 1),
            table.virtual() ? "v" : table.view() ? "m" : "r",
            table.encryption() != null,
            table.rows(),
            declared.comments().get(""),
            definition.query() == null ? null : definition.query().strip(),
            rights.writes(table.name())));
    for (int i = 0; i < table.columns().size(); i++) {
      Column column = table.columns().get(i);
      Declarations.Sequence sequence = declared.sequences().get(column.name());
      String value = declared.defaults().get(column.name());
      columns.add(
          Arrays.asList(
              oid,
              i + 1,
              column.name(),
              PgType.of(column.type()).oid,
              PgType.modifier(column.type()),
              column.nullable(),
              value == null ? null : value.strip(),
              sequence == null ? "" : sequence.identity().always() ? "a" : "d",
              declared.comments().get(column.name()),
              sequence == null ? null : sequence.identity().start(),
              sequence == null ? null : sequence.identity().increment()));
    }
    declared.constraints().forEach(constraint -> add(table, constraint));
  }

  private void add(TableInfo table, Constraint constraint) {
    List<@Nullable Object> row = new ArrayList<>();
    Collections.addAll(
        row, oid(table.name() + " " + constraint.name()), oid(table.name()), constraint.name());
    String own = places(table, constraint.columns());
    if (constraint instanceof Constraint.Reference reference) {
      TableInfo parent = byName.get(reference.table());
      if (parent == null) {
        // The user has no right on it.
        return;
      }
      boolean refuses = reference.onDelete() == Constraint.OnDelete.REFUSE;
      Collections.addAll(
          row,
          "f",
          own,
          oid(parent.name()),
          places(parent, reference.key()),
          refuses ? "a" : reference.onDelete() == Constraint.OnDelete.CASCADE ? "c" : "n",
          "FOREIGN KEY "
              + list(reference.columns())
              + " REFERENCES "
              + name(parent.name())
              + list(reference.key())
              + (refuses ? "" : " ON DELETE " + reference.onDelete().name().replace('_', ' ')));
    } else if (constraint instanceof Constraint.Key key) {
      Collections.addAll(
          row,
          key.primary() ? "p" : "u",
          own,
          0,
          null,
          " ",
          (key.primary() ? "PRIMARY KEY " : "UNIQUE ") + list(key.columns()));
    } else if (constraint instanceof Constraint.Check check) {
      Collections.addAll(row, "c", own, 0, null, " ", "CHECK (" + check.sql().strip() + ")");
    } else {
      Collections.addAll(row, "i", own, 0, null, " ", null);
    }
    constraints.add(row);
  }

  private static String places(TableInfo table, List<String> names) {
    return names.stream()
        .map(
            name ->
                1
                    + Iterables.indexOf(
                        table.columns(), column -> column.name().equalsIgnoreCase(name)))
        .toList()
        .toString();
  }

  private static String list(List<String> names) {
    return names.stream().map(CatalogRows::name).collect(Collectors.joining(", ", "(", ")"));
  }

  private static String name(String name) {
    return name.matches("[a-z_][a-z0-9_]*") ? name : SqlWriter.name(name);
  }
}
