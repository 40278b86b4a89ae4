package dev.tacit.service.table;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.LoadMode;
import dev.tacit.protocol.table.Policy;
import dev.tacit.protocol.table.RowProtection;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.protocol.wire.LoadReceipt;
import dev.tacit.protocol.wire.LoadRequest;
import dev.tacit.service.access.Caller;
import dev.tacit.service.store.Blobs;
import dev.tacit.service.store.Lease;
import dev.tacit.service.web.Bodies;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Creates, appends to and replaces public tables. */
@Component
class PublicLoads {
  private final Uploads uploads;
  private final TableChanges changes;

  private final Blobs blobs;
  private final Database database;
  private final Catalog catalog;
  private final Estimates estimates;

  PublicLoads(
      Uploads uploads,
      TableChanges changes,
      Blobs blobs,
      Database database,
      Catalog catalog,
      Estimates estimates) {
    this.catalog = catalog;
    this.estimates = estimates;
    this.uploads = uploads;
    this.changes = changes;

    this.blobs = blobs;
    this.database = database;
  }

  /** A stored Parquet file that is in no table yet. */
  record File(String blob, ParquetInspector.Contents contents) {
    StoredTable table(
        String name, long version, List<String> batches, StoredTable.@Nullable Copy copy) {
      return new StoredTable(
          StoredTable.FORMAT,
          new TableInfo(name, version, contents.rows(), contents.columns()),
          List.of(blob),
          batches,
          null,
          copy);
    }
  }

  /** A load only adds to the policy of the table that it appends to or replaces. */
  LoadReceipt load(Caller caller, Lease upload, LoadRequest request, InputStream parquet) {
    String name = request.table();
    String batch = request.batchId();
    TableInfo.checkName(name);
    TableInfo.checkBatch(batch);
    return changes
        .earlier(upload, request)
        .orElseGet(
            () -> {
              File file = store(upload, parquet);
              Policy policy = completed(caller, request, file);
              return changes.commit(
                  caller,
                  upload,
                  request,
                  request.mode().name().toLowerCase(Locale.ROOT),
                  name,
                  (current, version) ->
                      current != null && batch != null && current.batches().contains(batch)
                          // The rows are there already, but perhaps not under the policy that this
                          // load asks for.
                          ? TableChanges.under(
                              current, current.info().policy().and(policy), version)
                          : successor(
                              current,
                              file.table(name, version, Stream.ofNullable(batch).toList(), null)
                                  .as(name, version, policy),
                              request.mode()));
            });
  }

  /** Bounds are estimated once, from the rows that the table has or else from the first file's. */
  private Policy completed(Caller caller, LoadRequest request, File file) {
    StoredTable added = file.table(request.table(), 0, List.of(), null);
    request.policy().check(added.info().columns());
    Optional<StoredTable> current = catalog.find(caller.tenant(), request.table());
    Policy before =
        current.map(table -> table.info().policy().on(added.info().columns())).orElse(Policy.OPEN);
    RowProtection.requireOneUnit(before.protection(), request.policy().protection());
    return request.policy().noise().isEmpty()
        ? request.policy()
        : estimates.complete(
            before.and(request.policy()),
            current.filter(table -> request.mode() == LoadMode.APPEND).orElse(added));
  }

  File store(Lease upload, InputStream parquet) {
    String blob = uploads.putParquet(upload, parquet);
    try (TableFiles files = new TableFiles(blobs)) {
      return new File(blob, ParquetInspector.inspect(database, files.open(blob)));
    }
  }

  static StoredTable successor(@Nullable StoredTable current, StoredTable added, LoadMode mode) {
    TableInfo info = added.info();
    if (mode == LoadMode.CREATE && current != null) {
      throw current.info().alreadyExists();
    }
    if (current == null) {
      if (mode == LoadMode.APPEND) {
        throw TableInfo.unknown(info.name());
      }
      return added;
    }
    Policy policy = current.info().policy().and(info.policy()).on(info.columns());
    if (mode == LoadMode.REPLACE) {
      return added.as(info.name(), info.version(), policy);
    }
    current.info().requirePublic();
    Bodies.require(
        current.copy() == null,
        "Table "
            + info.name()
            + " is linked, so a refresh would undo an append. Add the rows to its source.");
    return new StoredTable(
        StoredTable.FORMAT,
        new TableInfo(
                current.info().name(),
                info.version(),
                current.info().rows() + info.rows(),
                widen(current.info().columns(), info.columns()))
            .withPolicy(policy),
        Stream.concat(current.files().stream(), added.files().stream()).toList(),
        Stream.concat(current.batches().stream(), added.batches().stream()).toList(),
        null,
        null);
  }

  /** To become a double or an instant would change the values of the other side. */
  private static boolean appends(DataType added, DataType stored) {
    if (added.declared() != stored.declared() || !Objects.equals(added.size(), stored.size())) {
      return false;
    }
    DataType common = stored.widen(added);
    return added.kind() == stored.kind()
        || (added.sameFamily(stored) && !common.floating() && !common.equals(DataType.TIMESTAMPTZ));
  }

  private static List<Column> widen(List<Column> table, List<Column> file) {
    List<Column> widened = new ArrayList<>();
    for (Column column : table) {
      file.stream()
          .filter(
              other ->
                  other.name().equalsIgnoreCase(column.name())
                      && appends(other.type(), column.type()))
          .map(
              other ->
                  new Column(
                      column.name(),
                      column.type().widen(other.type()).like(column.type()),
                      column.nullable() || other.nullable()))
          .filter(
              wide -> wide.type().precision() <= DataType.MAX_PRECISION || wide.type().floating())
          .forEach(widened::add);
    }
    if (widened.size() != table.size() || file.size() != table.size()) {
      throw new TacitException(
          ErrorCode.BAD_FILE,
          "The file's columns do not fit the table's: "
              + table.stream().map(c -> c.name() + " " + c.type()).collect(Collectors.joining(", "))
              + ". Make them match, or use --replace.");
    }
    return widened;
  }
}
