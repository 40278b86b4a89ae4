package dev.tacit.sdk.change;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.encrypted.ColumnShape;
import dev.tacit.protocol.encrypted.TableRings;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.Snapshot;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.finish.Finisher;
import dev.tacit.sdk.log.NumberedRow;
import dev.tacit.sdk.vault.Batches;
import dev.tacit.sdk.vault.Coding;
import dev.tacit.sdk.vault.Declarations;
import dev.tacit.sdk.vault.OpenTable;
import dev.tacit.sdk.vault.TableKey;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Exact;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Secret;
import dev.tacit.sql.resolve.Parsed;
import dev.tacit.sql.resolve.Resolved;
import dev.tacit.sql.view.View;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Builds a materialized view whole: the owner fetches the columns that its definition names, runs
 * it, and uploads the result as a table. What it fetches depends on no value. The widths and the
 * number of chunks that it uploads grow with the result, and never shrink.
 *
 * @param depth null for that of the first table; so too {@code security}
 * @param reshape gives a column its roles, from those that suit its type
 */
record ViewBuild(
    String name,
    String definition,
    @Nullable Integer depth,
    @Nullable Integer security,
    UnaryOperator<ColumnShape> reshape,
    Declarations declarations) {
  /** Builds an existing view again, with its parameters and roles. */
  static ViewBuild of(OpenTable view) {
    if (view.definition == null || view.shape.reads() != null) {
      throw new TacitException(
          ErrorCode.BAD_REQUEST,
          view.shape.name()
              + " is "
              + (view.definition == null ? "a table" : "a view that stores no rows")
              + ", and not a materialized view. Name a view.");
    }
    int security = TableRings.security(view.key.ring());
    return new ViewBuild(
        view.shape.name(),
        view.definition,
        view.shape.encryption().depth(),
        security,
        fresh ->
            view.shape.columns().stream()
                .filter(
                    old ->
                        old.name().equals(fresh.name())
                            && old.column().type().sameFamily(fresh.column().type()))
                .map(old -> noNarrower(fresh, old))
                .findFirst()
                .orElse(fresh),
        view.declarations);
  }

  /** A width that shrank would show that a group or a value has gone. */
  private static ColumnShape noNarrower(ColumnShape fresh, ColumnShape old) {
    return fresh
        .withRoles(old.roles())
        .withDomain(old.domain())
        .withBits(old.bits())
        .withSealed(old.sealed())
        .withColumn(new Column(fresh.name(), fresh.column().type(), old.column().nullable()));
  }

  ViewBuild with(
      @Nullable Integer newDepth, @Nullable Integer newSecurity, UnaryOperator<ColumnShape> then) {
    return new ViewBuild(
        name,
        definition,
        newDepth == null ? depth : newDepth,
        newSecurity == null ? security : newSecurity,
        column -> then.apply(reshape.apply(column)),
        declarations);
  }

  /** Builds it from tables whose logs are folded first, so that queries can use it. */
  void runOnFolded(Workspace work) {
    checked(work).tables().keySet().forEach(table -> Fold.run(work, table));
    run(work);
  }

  private Resolved checked(Workspace work) {
    Snapshot snapshot = work.snapshot();
    if (snapshot.find(name).isEmpty()) {
      checkNoSecret(Parsed.newView(definition).resolve(snapshot).block());
      require(
          Parsed.view(definition)
              .resolve(snapshot)
              .block()
              .equals(Resolved.ofView(definition, snapshot).block()),
          "cannot depend on the session's time zone. Name the zone, as in x AT TIME ZONE"
              + " PUBLIC('Europe/Paris').");
    }
    Resolved resolved = Resolved.ofView(definition, snapshot);
    check(resolved);
    return resolved;
  }

  /** Builds it from the stored rows of its tables, without their logs. */
  void run(Workspace work) {
    Resolved resolved = checked(work);
    Map<String, StoredRows> tables = new TreeMap<>();
    resolved
        .tables()
        .keySet()
        .forEach(table -> tables.put(table, new StoredRows(work.open(table))));
    OpenTable first = tables.values().iterator().next().table;
    int levels = Objects.requireNonNullElse(depth, first.shape.encryption().depth());
    TableKey key = work.key(first, security, levels);
    Draft draft =
        new Draft(
            name,
            null,
            resolved.columns().stream().map(column -> blank(column, key.ring())).toList());
    work.snapshot().find(name).ifPresent(old -> draft.padTo(old.rows()));
    draft.declarations = declarations;
    draft.define(
        definition,
        resolved.tables(),
        Map.copyOf(Maps.transformValues(tables, table -> table.table.lineage.rows())));
    List<List<@Nullable Object>> result = evaluate(resolved.block(), tables, work.activity);
    Rows rows = result::forEach;
    draft.admit(rows);
    work.write(draft, key, levels, Edit.NONE, rows, Batches.NONE);
  }

  /**
   * A view is there for the server to compute on, so its columns have all roles, and none is lean.
   */
  private Coding blank(Column column, Ring ring) {
    Column stored = new Column(column.name(), Codings.publicType(column.type()), false);
    ColumnShape shape =
        reshape.apply(
            Codings.blank(stored, Codings.suitable(column.type()), null, null, ring).shape());
    return Codings.blank(stored, shape.roles(), shape.domain(), null, ring).withShape(shape);
  }

  /** A LIMIT is let through: it shows only as the view's number of chunks. */
  private static void checkNoSecret(Block block) {
    List<Expr.Hidden> limits =
        block
            .leaves()
            .flatMap(
                leaf ->
                    leaf instanceof Block.Sorted sorted
                        ? Stream.ofNullable(sorted.order().window())
                        : Stream.empty())
            .toList();
    require(
        block.walk().filter(Expr.Secretive.class::isInstance).allMatch(limits::contains),
        "holds no secret constant, since the service sees which queries use it. Leave the constant"
            + " to the queries, or write PUBLIC(...) both here and in them.");
  }

  private void check(Resolved resolved) {
    Block block = resolved.block();
    require(
        block.tables().findAny().isPresent()
            && block
                .tables()
                .allMatch(table -> table.encryption() != null && !table.view() && !table.virtual()),
        "reads encrypted tables, and no other view or public table. Name such tables.");

    require(
        block.outputs().stream().allMatch(View::storable),
        "stores exact numbers, and no quotient, average or root. Store the SUM and the COUNT.");
    require(
        Exact.safe(block.walk()),
        "holds nothing that can fail on a value, since the service would see that it was not built."
            + " Leave divisions by columns, narrowing casts and subqueries that may give several"
            + " rows to the queries.");
    require(
        resolved.columns().stream()
                .map(column -> column.name().toLowerCase(Locale.ROOT))
                .distinct()
                .count()
            == resolved.columns().size(),
        "needs a different name for each column. Name them with AS.");
  }

  private static void require(boolean condition, String rule) {
    if (!condition) {
      throw new TacitException(ErrorCode.INVALID_QUERY, "A materialized view " + rule);
    }
  }

  /** A definition that reads one table once streams it. */
  private static List<List<@Nullable Object>> evaluate(
      Block block, Map<String, StoredRows> tables, Activity activity) {
    Map<Integer, StoredRows> sources = new HashMap<>();
    block
        .leaves()
        .forEach(
            leaf -> {
              if (leaf instanceof Block.Stored stored) {
                sources.put(stored.id(), Objects.requireNonNull(tables.get(stored.table().name())));
              }
            });
    Map<StoredRows, Set<Integer>> read = new HashMap<>();
    tables.values().forEach(table -> read.put(table, new HashSet<>()));
    Block positional =
        block.map(
            value ->
                value.replace(
                    part -> {
                      if (!(part instanceof Expr.ColumnRef column)
                          || !sources.containsKey(column.source())) {
                        return null;
                      }
                      StoredRows table = Objects.requireNonNull(sources.get(column.source()));
                      int index = table.table.shape.indexOf(column.name());
                      Objects.requireNonNull(read.get(table)).add(index);
                      return Expr.ColumnRef.to(column.source(), index, column);
                    }));
    Map<StoredRows, Iterable<List<@Nullable Object>>> rows = new HashMap<>();
    for (StoredRows table : tables.values()) {
      Iterable<List<@Nullable Object>> live =
          Iterables.transform(
              table.stored(Objects.requireNonNull(read.get(table))), NumberedRow::values);
      rows.put(
          table,
          sources.size() == 1 && block.walk().noneMatch(Expr.Subquery.class::isInstance)
              ? live
              : Lists.newArrayList(live));
    }
    return new Finisher(
            List.<Secret>of()::get,
            source -> Objects.requireNonNull(rows.get(sources.get(source))),
            activity)
        .rows(positional);
  }
}
