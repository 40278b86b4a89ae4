package dev.tacit.jdbc;

import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.DataType.Kind;
import dev.tacit.protocol.table.Declared;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sdk.statement.TableDefinition;
import dev.tacit.sql.algebra.Frame;
import dev.tacit.sql.change.Signature;
import dev.tacit.sql.function.LikePattern;
import java.lang.reflect.Field;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.avatica.ColumnMetaData;
import org.apache.calcite.avatica.MetaImpl;
import org.apache.calcite.avatica.QueryState;
import org.apache.calcite.avatica.remote.TypedValue;
import org.jspecify.annotations.Nullable;

/**
 * Lists the tables, columns, keys and types for Avatica. There are no catalogs or schemas: a table
 * that another tenant has granted is named {@code owner.table}.
 */
final class Catalog extends MetaImpl {
  private static final String TABLE = "TABLE";
  private static final String VIEW = "VIEW";
  private static final String MATERIALIZED = "MATERIALIZED VIEW";

  private final TacitConnection owner;

  Catalog(TacitConnection connection) {
    super(connection);
    owner = connection;
    connProps
        .setAutoCommit(true)
        .setReadOnly(false)
        .setTransactionIsolation(Connection.TRANSACTION_NONE);
  }

  @Override
  public MetaResultSet getTables(
      ConnectionHandle handle,
      @Nullable String catalog,
      Pat schema,
      Pat name,
      @Nullable List<String> types) {
    return amended(
        MetaTable.class,
        () ->
            tables(catalog, schema, name)
                .map(Catalog::table)
                .filter(table -> types == null || types.contains(table.row.tableType))
                .sorted(Comparator.comparing(table -> table.row.tableType)));
  }

  private static Amended<MetaTable> table(TableDefinition definition) {
    TableInfo table = definition.table();
    return new Amended<>(
        new MetaTable(
            null, null, table.name(), table.virtual() ? VIEW : table.view() ? MATERIALIZED : TABLE),
        definition.declared().comments().get(""),
        null);
  }

  @Override
  public MetaResultSet getColumns(
      ConnectionHandle handle, @Nullable String catalog, Pat schema, Pat tableName, Pat name) {
    return amended(
        MetaColumn.class,
        () ->
            tables(catalog, schema, tableName)
                .flatMap(
                    table ->
                        IntStream.range(0, table.table().columns().size())
                            .mapToObj(i -> column(table, i)))
                .filter(column -> matches(name, column.row.columnName)));
  }

  @Override
  public MetaResultSet getPrimaryKeys(
      ConnectionHandle handle,
      @Nullable String catalog,
      @Nullable String schema,
      @Nullable String table) {
    return list(KeyRows.PrimaryKey.class, () -> keys(catalog, schema).primary(table));
  }

  @Override
  public MetaResultSet getImportedKeys(
      ConnectionHandle handle,
      @Nullable String catalog,
      @Nullable String schema,
      @Nullable String table) {
    return getCrossReference(handle, null, null, null, catalog, schema, table);
  }

  @Override
  public MetaResultSet getExportedKeys(
      ConnectionHandle handle,
      @Nullable String catalog,
      @Nullable String schema,
      @Nullable String table) {
    return getCrossReference(handle, catalog, schema, table, null, null, null);
  }

  @Override
  public MetaResultSet getCrossReference(
      ConnectionHandle handle,
      @Nullable String parentCatalog,
      @Nullable String parentSchema,
      @Nullable String parent,
      @Nullable String catalog,
      @Nullable String schema,
      @Nullable String child) {
    return list(
        MetaImportedKey.class,
        () -> keys(parentCatalog, parentSchema, catalog, schema).references(parent, child));
  }

  @Override
  public MetaResultSet getIndexInfo(
      ConnectionHandle handle,
      @Nullable String catalog,
      @Nullable String schema,
      @Nullable String table,
      boolean unique,
      boolean approximate) {
    return list(MetaIndexInfo.class, () -> keys(catalog, schema).indexes(table, unique));
  }

  /** No table is in a catalog or a schema that has a name. */
  private KeyRows keys(@Nullable String... qualifiers) throws SQLException {
    return new KeyRows(
        Arrays.stream(qualifiers).allMatch(Strings::isNullOrEmpty)
            ? owner.client().definitions()
            : List.of());
  }

  @Override
  public MetaResultSet getTableTypes(ConnectionHandle handle) {
    return list(
        MetaTableType.class, () -> Stream.of(MATERIALIZED, TABLE, VIEW).map(MetaTableType::new));
  }

  @Override
  public MetaResultSet getTypeInfo(ConnectionHandle handle) {
    return list(
        MetaTypeInfo.class,
        () ->
            JdbcTypes.all().map(Catalog::type).sorted(Comparator.comparing(type -> type.dataType)));
  }

  private Stream<TableDefinition> tables(@Nullable String catalog, Pat schema, Pat name)
      throws SQLException {
    boolean unqualified = (catalog == null || catalog.isEmpty()) && matches(schema, "");
    return owner.client().definitions().stream()
        .filter(one -> unqualified && matches(name, one.table().name()))
        .sorted(Comparator.comparing(one -> one.table().name()));
  }

  private static boolean matches(Pat pattern, String name) {
    return pattern.s == null
        || new LikePattern(pattern.s, LikePattern.DEFAULT_ESCAPE, true).matches(name);
  }

  private static Amended<MetaColumn> column(TableDefinition definition, int index) {
    TableInfo table = definition.table();
    Column column = table.columns().get(index);
    DataType stored = column.type();
    boolean sized = stored.kind() == Kind.DECIMAL && !stored.freeScale();
    ColumnMetaData.AvaticaType type = JdbcTypes.of(stored);
    MetaColumn row =
        new MetaColumn(
            null,
            null,
            table.name(),
            column.name(),
            type.id,
            type.name,
            sized ? stored.precision() : JdbcTypes.precision(stored),
            sized ? stored.scale() : JdbcTypes.scale(stored),
            column.type().numeric() ? 10 : null,
            column.nullable() ? DatabaseMetaData.columnNullable : DatabaseMetaData.columnNoNulls,
            stored.characters() ? Integer.MAX_VALUE : null,
            index + 1,
            column.nullable() ? "YES" : "NO",
            definition.declared().sequences().containsKey(column.name()) ? "YES" : "NO",
            "NO");
    String value = definition.declared().defaults().get(column.name());
    return new Amended<>(
        row,
        definition.declared().comments().get(column.name()),
        value == null ? null : value.strip());
  }

  private static MetaTypeInfo type(DataType stored) {
    ColumnMetaData.AvaticaType type = JdbcTypes.of(stored);
    boolean decimal = stored.kind() == Kind.DECIMAL;
    boolean quoted = stored.kind() != Kind.BOOLEAN && !stored.numeric();
    return new MetaTypeInfo(
        type.name,
        type.id,
        JdbcTypes.precision(stored),
        stored.characters() ? "'" : quoted ? type.name + " '" : null,
        quoted ? "'" : null,
        (short) DatabaseMetaData.typeNullable,
        /* caseSensitive= */ stored.characters(),
        (short)
            (stored.characters()
                ? DatabaseMetaData.typeSearchable
                : stored.is(Declared.JSONB)
                    ? DatabaseMetaData.typePredNone
                    : DatabaseMetaData.typePredBasic),
        /* unsignedAttribute= */ false,
        /* fixedPrecScale= */ decimal,
        /* autoIncrement= */ false,
        (short) 0,
        (short) (decimal ? DataType.MAX_PRECISION : JdbcTypes.scale(stored)),
        stored.numeric() ? 10 : 0);
  }

  private interface Source<T> {
    Stream<T> get() throws SQLException;
  }

  /** One of Avatica's rows, with the fields that its constructor does not take. */
  private record Amended<T>(T row, @Nullable String remarks, @Nullable String columnDef) {}

  private <T> MetaResultSet list(Class<T> type, Source<T> source) {
    return amended(type, () -> source.get().map(row -> new Amended<>(row, null, null)));
  }

  /** The public fields of {@code type} are the columns that JDBC prescribes. */
  private <T> MetaResultSet amended(Class<T> type, Source<Amended<T>> source) {
    List<Amended<T>> items;
    try {
      items = source.get().toList();
    } catch (SQLException | TacitException e) {
      // Avatica throws the cause.
      throw new IllegalStateException(e instanceof SQLException ? e : Failures.of(e));
    }
    List<String> names = Arrays.stream(type.getFields()).map(Field::getName).toList();
    List<List<Object>> cells =
        collect(
            CursorFactory.record(type, null, names),
            Lists.<Amended<T>, Object>transform(items, Amended::row),
            new ArrayList<>());
    for (int i = 0; i < items.size(); i++) {
      if (items.get(i).remarks != null) {
        cells.get(i).set(names.indexOf("remarks"), items.get(i).remarks);
      }
      if (items.get(i).columnDef != null) {
        cells.get(i).set(names.indexOf("columnDef"), items.get(i).columnDef);
      }
    }
    List<Object> rows = List.copyOf(cells);
    return createResultSet(
        Map.of(), fieldMetaData(type).columns, CursorFactory.LIST, new Frame(0, true, rows));
  }

  /** Only keeps the text, so preparing costs no request. */
  @Override
  public StatementHandle prepare(ConnectionHandle handle, String sql, long maxRows) {
    StatementHandle statement = createStatement(handle);
    statement.signature = Signature.create(List.of(), sql, List.of(), CursorFactory.LIST, null);
    return statement;
  }

  @Override
  public void closeStatement(StatementHandle handle) {}

  /** Every change is final already. */
  @Override
  public void commit(ConnectionHandle handle) {}

  @Override
  public void rollback(ConnectionHandle handle) {
    throw bypassed();
  }

  @Deprecated
  @Override
  public ExecuteResult prepareAndExecute(
      StatementHandle handle, String sql, long maxRows, PrepareCallback callback) {
    throw bypassed();
  }

  @Override
  public ExecuteResult prepareAndExecute(
      StatementHandle handle, String sql, long maxRows, int frameRows, PrepareCallback callback) {
    throw bypassed();
  }

  @Override
  public ExecuteBatchResult prepareAndExecuteBatch(StatementHandle handle, List<String> sql) {
    throw bypassed();
  }

  @Override
  public ExecuteBatchResult executeBatch(StatementHandle handle, List<List<TypedValue>> values) {
    throw bypassed();
  }

  @Deprecated
  @Override
  public ExecuteResult execute(StatementHandle handle, List<TypedValue> values, long maxRows) {
    throw bypassed();
  }

  @Override
  public ExecuteResult execute(StatementHandle handle, List<TypedValue> values, int frameRows) {
    throw bypassed();
  }

  @Override
  public Frame fetch(StatementHandle handle, long offset, int frameRows) {
    throw bypassed();
  }

  @Override
  public boolean syncResults(StatementHandle handle, QueryState state, long offset) {
    throw bypassed();
  }

  private static AssertionError bypassed() {
    return new AssertionError(
        "the connection and its statements do this themselves; see Execution");
  }
}
