package dev.tacit.cli;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.DataType.Kind;
import dev.tacit.protocol.table.Encryption;
import dev.tacit.protocol.table.Snapshot;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sdk.QueryResult;
import dev.tacit.sdk.TacitClient;
import java.io.PrintWriter;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;

/** The catalog, as the commands and the shell print it. */
final class Tables {
  private final Snapshot catalog;

  private final TacitClient client;

  private Tables(TacitClient client) {
    this.catalog = new Snapshot(client.tables());
    this.client = client;
  }

  static Tables of(TacitClient client) {
    return new Tables(client);
  }

  Optional<TableInfo> find(String name) {
    return catalog.find(name);
  }

  static TacitException unknown(String name) {
    return new TacitException(
        ErrorCode.UNKNOWN_TABLE, "There is no table " + name + ". `tacit tables` lists them.");
  }

  void list(Format format, Terminal terminal) {
    format.print(
        List.of(
            new QueryResult.Column("table", Kind.TEXT),
            new QueryResult.Column("kind", Kind.TEXT),
            new QueryResult.Column("rows", Kind.INTEGER),
            new QueryResult.Column("columns", Kind.INTEGER)),
        catalog.tables().stream()
            .sorted(Comparator.comparing(TableInfo::name, String.CASE_INSENSITIVE_ORDER))
            .map(table -> List.of(table.name(), kind(table), table.rows(), table.columns().size()))
            .toList(),
        terminal.data());
    if (catalog.tables().isEmpty()) {
      terminal.err().println("note: There are no tables yet. Make one with `tacit load`.");
    }
  }

  void describe(String name, Format format, Terminal terminal) {
    TableInfo table = find(name).orElseThrow(() -> unknown(name));
    format.print(
        List.of(
            new QueryResult.Column("column", Kind.TEXT),
            new QueryResult.Column("type", Kind.TEXT),
            new QueryResult.Column("nullable", Kind.BOOLEAN)),
        table.columns().stream().map(Tables::row).toList(),
        terminal.data());
    PrintWriter err = terminal.err();
    err.println(table.name() + ": " + kind(table) + ", " + Sizes.count(table.rows(), "row"));
    Encryption encryption = table.encryption();
    if (encryption == null) {
      PolicyCommand.print(table.policy(), err);
      return;
    }
    err.println(
        "Key " + encryption.keyId() + ", depth " + encryption.depth() + " on " + encryption.ring());
    if (table.view()) {
      err.println("Built from " + String.join(", ", new TreeSet<>(table.sources().keySet())));
    }
    try {
      client.declarations(table.name()).forEach(err::println);
    } catch (TacitException e) {
      err.println("note: Its keys, defaults and live rows are sealed. " + e.getMessage());
    }
  }

  private static List<Object> row(Column column) {
    return List.of(column.name(), column.type().toString(), column.nullable());
  }

  private static String kind(TableInfo table) {
    return table.view()
        ? "view"
        : table.virtual() ? "plain view" : table.encryption() == null ? "public" : "encrypted";
  }
}
