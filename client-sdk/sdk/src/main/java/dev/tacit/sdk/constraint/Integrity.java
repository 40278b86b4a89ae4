package dev.tacit.sdk.constraint;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ContiguousSet;
import dev.tacit.protocol.encrypted.TableShape;
import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sdk.log.NumberedRow;
import dev.tacit.sdk.vault.Declarations;
import dev.tacit.sdk.vault.OpenTable;
import dev.tacit.sql.change.RowFunctions;
import dev.tacit.sql.syntax.Constraint;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Checks the rows that one statement adds to a table and removes from it. Which constraints it
 * looks at follows from the columns that the statement names.
 */
public final class Integrity {
  private final TableShape shape;
  private final Set<Integer> reads = new TreeSet<>();
  private final List<Integer> required;
  private final Map<Constraint.Check, Predicate<List<@Nullable Object>>> checks =
      new LinkedHashMap<>();
  private final Map<Constraint.Key, KeyValues> keys = new LinkedHashMap<>();
  private final Map<Constraint.Reference, KeyValues> parents = new LinkedHashMap<>();
  private final List<Children> children = new ArrayList<>();

  /** The new rows' values in each key that a reference names, in that reference's order. */
  private final Map<List<String>, KeyValues> own = new HashMap<>();

  private final Set<Constraint.Key> settled = new HashSet<>();
  private final Set<Long> removed = new HashSet<>();
  private final Function<String, Optional<OpenTable>> tables;
  private final Columns columns;
  private long operations;

  /**
   * The columns of a statement.
   *
   * @param assigned those that may get new values
   * @param released those whose old values may be lost
   */
  public record Columns(Set<Integer> assigned, Set<Integer> released) {
    public static Columns inserted(TableShape table) {
      return new Columns(all(table), Set.of());
    }

    public static Columns updated(Set<Integer> columns) {
      return new Columns(columns, columns);
    }

    public static Columns deleted(TableShape table) {
      return new Columns(Set.of(), all(table));
    }

    private static Set<Integer> all(TableShape table) {
      return ContiguousSet.closedOpen(0, table.columns().size());
    }
  }

  /** A reference to the table, and the values of its key that the statement takes away. */
  public record Children(OpenTable table, Constraint.Reference reference, KeyValues lost) {}

  /** {@code tables} opens those that it refers to, or is referred to by. */
  public Integrity(
      TableShape shape,
      Declarations declared,
      Columns columns,
      Function<String, Optional<OpenTable>> tables) {
    this.shape = shape;
    this.columns = columns;
    this.tables = tables;
    this.required =
        declared.primaryKey().stream()
            .flatMap(key -> key.columns().stream())
            .map(shape::indexOf)
            .filter(columns.assigned::contains)
            .toList();
    declared.checks().forEach(this::watch);
    for (Constraint.Key key : declared.keys()) {
      watch(key.columns(), columns.assigned).ifPresent(values -> keys.put(key, values));
    }
    for (Constraint.Reference reference : declared.references()) {
      // A row that keeps its reference may lose the row that this names, if that is itself.
      boolean moves =
          isOwn(reference)
              && !columns.assigned.isEmpty()
              && new RowKey(shape, reference.key()).meets(columns.released);
      watch(reference.columns(), moves ? Columns.all(shape) : columns.assigned)
          .ifPresent(values -> parents.put(reference, values));
    }
    if (declared.keys().stream()
        .anyMatch(key -> new RowKey(shape, key.columns()).meets(columns.released))) {
      declared.referencedBy().stream()
          .flatMap(name -> tables.apply(name).stream())
          .distinct()
          .forEach(
              child ->
                  child
                      .declarations
                      .referencesTo(shape.name())
                      .forEach(
                          reference ->
                              watch(reference.key(), columns.released)
                                  .ifPresent(
                                      lost -> children.add(new Children(child, reference, lost)))));
    }
    Stream.concat(
            parents.keySet().stream().filter(this::isOwn),
            children.stream().map(Children::reference))
        .forEach(
            reference ->
                own.put(reference.key(), watch(reference.key(), Columns.all(shape)).orElseThrow()));
  }

  private Optional<KeyValues> watch(List<String> names, Set<Integer> changing) {
    RowKey key = new RowKey(shape, names);
    if (!key.meets(changing)) {
      return Optional.empty();
    }
    reads.addAll(key.columns);
    operations += 10L * names.size();
    return Optional.of(new KeyValues(key));
  }

  private void watch(Constraint.Check check) {
    RowKey read = new RowKey(shape, check.columns());
    if (read.meets(columns.assigned)
        || (check.columns().isEmpty() && !columns.assigned.isEmpty())) {
      List<Column> spelled =
          check.columns().stream()
              .map(
                  name ->
                      new Column(
                          requireNonNull(check.spellings().get(name)),
                          shape.column(name).column().type(),
                          true))
              .toList();
      RowFunctions condition =
          RowFunctions.check(check.sql(), new TableInfo(shape.name(), 0, 0, spelled));
      reads.addAll(read.columns);
      operations += condition.operations();
      checks.put(check, row -> Objects.equals(condition.value(0, read.values(row)), false));
    }
  }

  private boolean isOwn(Constraint.Reference reference) {
    return reference.table().equalsIgnoreCase(shape.name());
  }

  /** The columns that the rows must have. */
  public Set<Integer> reads() {
    return reads;
  }

  /** About the work for each row. */
  public long operations() {
    return operations;
  }

  /** Refuses a row by itself, as ON CONFLICT must before it looks for another. */
  public void check(List<@Nullable Object> row) {
    for (int column : required) {
      if (row.get(column) == null) {
        throw Violations.missingValue(shape.stored(column).name());
      }
    }
    checks.forEach(
        (check, fails) -> {
          if (fails.test(row)) {
            throw Violations.failedCheck(shape.name(), check);
          }
        });
  }

  public void add(List<@Nullable Object> row) {
    check(row);
    keys.forEach(
        (key, values) -> {
          if (!values.add(row)) {
            throw Violations.duplicate(shape.name(), key);
          }
        });
    parents.values().forEach(values -> values.add(row));
    own.values().forEach(values -> values.add(row));
  }

  public void remove(NumberedRow row) {
    if (!keys.isEmpty() || !parents.isEmpty() || !children.isEmpty()) {
      removed.add(row.number());
    }
    children.forEach(child -> child.lost.add(row.values()));
  }

  /** For a key whose stored values the caller has ruled out. */
  public void skip(Constraint.Key key) {
    settled.add(key);
  }

  /**
   * Compares the rows with the stored ones, and makes the same requests whatever it finds.
   *
   * @param ownRows finds those of the table itself, and {@code others} the rest
   */
  public void verify(RowFinder ownRows, RowFinder others, HeldFailure failure) {
    keys.forEach(
        (key, values) -> {
          if (!settled.contains(key)) {
            failure.attempt(() -> verify(key, values, ownRows));
          }
        });
    parents.forEach(
        (reference, needed) ->
            failure.attempt(() -> verify(reference, needed, isOwn(reference) ? ownRows : others)));
    for (Children child : children) {
      child.lost.removeAll(requireNonNull(own.get(child.reference.key())));
      if (!isFollowed(child)) {
        failure.attempt(() -> verify(child, others));
      }
    }
  }

  /** The references whose rows a DELETE goes on to delete or change. */
  public List<Children> followed() {
    return children.stream().filter(this::isFollowed).toList();
  }

  private boolean isFollowed(Children child) {
    return columns.assigned.isEmpty() && child.reference.onDelete() != Constraint.OnDelete.REFUSE;
  }

  private Iterable<NumberedRow> find(
      RowFinder finder,
      String table,
      List<String> names,
      KeyValues values,
      RowFinder.Wanted wanted) {
    return finder == RowFinder.NONE
        ? List.of()
        : finder.find(
            tables.apply(table).orElseThrow(() -> TableInfo.unknown(table)), names, values, wanted);
  }

  private void verify(Constraint.Key key, KeyValues values, RowFinder finder) {
    boolean repeated = false;
    for (NumberedRow row :
        find(finder, shape.name(), key.columns(), values, RowFinder.Wanted.KEYS)) {
      repeated |= values.contains(values.key.of(row.values())) && !removed.contains(row.number());
    }
    if (repeated) {
      throw Violations.duplicate(shape.name(), key);
    }
  }

  private void verify(Constraint.Reference reference, KeyValues needed, RowFinder finder) {
    TableShape parent =
        isOwn(reference)
            ? shape
            : tables
                .apply(reference.table())
                .orElseThrow(() -> TableInfo.unknown(reference.table()))
                .shape;
    RowKey key = new RowKey(parent, reference.key());
    for (NumberedRow row :
        find(finder, parent.name(), reference.key(), needed, RowFinder.Wanted.KEYS)) {
      if (!isOwn(reference) || !removed.contains(row.number())) {
        needed.remove(key.of(row.values()));
      }
    }
    if (isOwn(reference)) {
      needed.removeAll(requireNonNull(own.get(reference.key())));
    }
    if (!needed.isEmpty()) {
      throw Violations.missingParent(shape.name(), reference);
    }
  }

  private void verify(Children child, RowFinder finder) {
    RowKey key = new RowKey(child.table.shape, child.reference.columns());
    boolean itself = child.table.shape.name().equals(shape.name());
    // A row that goes by another of its references holds nothing back.
    List<Children> cascades =
        followed().stream()
            .filter(
                other ->
                    other.table.shape.name().equals(child.table.shape.name())
                        && other.reference.onDelete() == Constraint.OnDelete.CASCADE)
            .toList();
    List<String> read =
        Stream.concat(Stream.of(child), cascades.stream())
            .flatMap(one -> one.reference.columns().stream())
            .toList();
    boolean referenced = false;
    for (NumberedRow row :
        finder.find(
            child.table,
            read,
            child.lost,
            cascades.isEmpty() ? RowFinder.Wanted.SOME : RowFinder.Wanted.ALL)) {
      referenced |=
          child.lost.contains(key.of(row.values()))
              && !(itself && removed.contains(row.number()))
              && cascades.stream()
                  .noneMatch(
                      other ->
                          other.lost.contains(
                              new RowKey(child.table.shape, other.reference.columns())
                                  .of(row.values())));
    }
    if (referenced) {
      throw Violations.stillReferenced(child.table.shape.name(), child.reference);
    }
  }
}
