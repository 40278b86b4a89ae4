package dev.tacit.jdbc;

import dev.tacit.sdk.constraint.ConstraintRules;
import dev.tacit.sdk.statement.TableDefinition;
import dev.tacit.sql.syntax.Constraint;
import java.sql.DatabaseMetaData;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.avatica.MetaImpl;
import org.jspecify.annotations.Nullable;

/** The keys and indexes of tables, as JDBC lists them. A null name stands for every table. */
record KeyRows(List<TableDefinition> tables) {
  /** Avatica's own has no public constructor. */
  public static final class PrimaryKey {
    public final @Nullable String tableCat = null;
    public final @Nullable String tableSchem = null;
    public final String tableName;
    public final String columnName;
    public final short keySeq;
    public final @Nullable String pkName;

    PrimaryKey(String table, Constraint key, int index) {
      tableName = table;
      columnName = key.columns().get(index);
      keySeq = (short) (index + 1);
      pkName = key.name();
    }
  }

  Stream<PrimaryKey> primary(@Nullable String table) {
    return named(table)
        .flatMap(
            one ->
                one.declared().primaryKey().stream()
                    .flatMap(
                        key -> places(key).map(i -> new PrimaryKey(one.table().name(), key, i))))
        .sorted(Comparator.comparing(row -> row.columnName));
  }

  Stream<MetaImpl.MetaImportedKey> references(@Nullable String parent, @Nullable String child) {
    return named(parent)
        .flatMap(
            target ->
                named(child)
                    .flatMap(
                        source ->
                            source.declared().referencesTo(target.table().name()).stream()
                                .flatMap(reference -> rows(source, reference, target))));
  }

  private static Stream<MetaImpl.MetaImportedKey> rows(
      TableDefinition child, Constraint.Reference reference, TableDefinition parent) {
    String key =
        parent.declared().keys().stream()
            .filter(one -> ConstraintRules.isOn(one, reference.key()))
            .findFirst()
            .map(Constraint.Key::name)
            .orElse(null);
    int onDelete =
        switch (reference.onDelete()) {
          case REFUSE -> DatabaseMetaData.importedKeyNoAction;
          case CASCADE -> DatabaseMetaData.importedKeyCascade;
          case SET_NULL -> DatabaseMetaData.importedKeySetNull;
        };
    return places(reference)
        .map(
            i ->
                new MetaImpl.MetaImportedKey(
                    null,
                    null,
                    parent.table().name(),
                    reference.key().get(i),
                    null,
                    null,
                    child.table().name(),
                    reference.columns().get(i),
                    (short) (i + 1),
                    (short) DatabaseMetaData.importedKeyNoAction,
                    (short) onDelete,
                    reference.name(),
                    key,
                    (short) DatabaseMetaData.importedKeyNotDeferrable));
  }

  Stream<MetaImpl.MetaIndexInfo> indexes(@Nullable String table, boolean onlyUnique) {
    return named(table)
        .flatMap(
            one ->
                one.declared()
                    .constraints()
                    .filter(
                        index ->
                            index instanceof Constraint.Key
                                || (index instanceof Constraint.Index && !onlyUnique))
                    .flatMap(
                        index ->
                            places(index)
                                .map(
                                    i ->
                                        new MetaImpl.MetaIndexInfo(
                                            null,
                                            null,
                                            one.table().name(),
                                            index instanceof Constraint.Index,
                                            null,
                                            index.name(),
                                            DatabaseMetaData.tableIndexOther,
                                            (short) (i + 1),
                                            index.columns().get(i),
                                            "A",
                                            one.table().rows(),
                                            0,
                                            null))))
        .sorted(
            Comparator.comparing((MetaImpl.MetaIndexInfo row) -> row.nonUnique)
                .thenComparing(row -> row.indexName));
  }

  private Stream<TableDefinition> named(@Nullable String table) {
    return tables.stream()
        .filter(one -> table == null || one.table().name().equalsIgnoreCase(table))
        .sorted(Comparator.comparing(one -> one.table().name()));
  }

  private static Stream<Integer> places(Constraint constraint) {
    return IntStream.range(0, constraint.columns().size()).boxed();
  }
}
