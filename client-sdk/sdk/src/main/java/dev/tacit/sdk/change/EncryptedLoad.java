package dev.tacit.sdk.change;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import dev.tacit.files.Content;
import dev.tacit.files.FileOptions;
import dev.tacit.files.TableFile;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.encrypted.ColumnShape;
import dev.tacit.protocol.encrypted.TableRings;
import dev.tacit.protocol.encrypted.TableShape;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Doubles;
import dev.tacit.protocol.table.Encryption;
import dev.tacit.protocol.table.LoadMode;
import dev.tacit.protocol.table.Role;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sdk.constraint.ConstraintRules;
import dev.tacit.sdk.constraint.HeldFailure;
import dev.tacit.sdk.constraint.Integrity;
import dev.tacit.sdk.vault.Batches;
import dev.tacit.sdk.vault.Coding;
import dev.tacit.sdk.vault.Declarations;
import dev.tacit.sdk.vault.OpenTable;
import dev.tacit.sdk.vault.TableKey;
import dev.tacit.sql.syntax.Constraint;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Loads a file into an encrypted table.
 *
 * @param roles the columns that are named for each role; empty to give each its lean planes
 * @param primaryKey its columns; empty for none
 * @param depth null for the default, and for an append
 */
public record EncryptedLoad(
    String table,
    Content source,
    FileOptions file,
    LoadMode mode,
    @Nullable String batchId,
    Map<Role, List<String>> roles,
    List<String> primaryKey,
    @Nullable Integer depth,
    @Nullable Integer security) {
  /**
   * What a load came to.
   *
   * @param applied false for a dry run, and for a batch that the table already had
   */
  public record Outcome(long rows, List<Column> columns, boolean applied, List<String> notes) {}

  /** Says what a new table would take, without a service or a key. */
  public Outcome inspect(ChangeProgress progress) {
    Ring ring = TableRings.choose(chosenSecurity(), chosenDepth());
    TableFile opened = TableFile.open(source, file);
    Draft draft = newDraft(opened, ring);
    draft.settle(ring, Map.of());
    TableShape shape = draft.shape(new Encryption("", ring.name(), chosenDepth()), ring);
    progress.planned(new Rewrites(draft, shape, ring, Edit.NONE).estimate());
    return result(opened, draft, false);
  }

  /** Checks what needs no table, before the first request, and returns the rest of the work. */
  public Function<Workspace, Outcome> prepare(boolean dryRun) {
    TableInfo.checkName(table);
    TableInfo.checkBatch(batchId);

    long count = mode == LoadMode.APPEND && !dryRun ? TableFile.countRows(source, file) : 0;
    return work -> run(work, count, dryRun);
  }

  private Outcome run(Workspace work, long count, boolean dryRun) {
    TableInfo existing = work.snapshot().find(table).orElse(null);
    boolean encrypted = existing != null && existing.encryption() != null;
    if (mode == LoadMode.APPEND && existing != null && !encrypted) {
      work.vault.pins.check(existing, work.activity);
      throw new TacitException(
          ErrorCode.BAD_REQUEST,
          "Table "
              + table
              + " is public. Append to it with --public, or encrypt it with --replace.");
    }
    if (batchId != null && encrypted && work.open(table).batches.holds(batchId)) {
      return new Outcome(0, requireNonNull(existing).columns(), false, List.of());
    }
    if (mode == LoadMode.APPEND) {
      return append(work, count, dryRun);
    }
    if (existing != null && mode == LoadMode.CREATE) {
      throw existing.alreadyExists();
    }
    if (dryRun) {
      return inspect(work.progress);
    } else if (existing != null) {
      Referrers.requireNone(work, table);
    }
    TableKey key = work.newKey(chosenSecurity(), chosenDepth());
    TableFile opened = TableFile.open(source, file);
    Draft draft = newDraft(opened, key.ring());
    if (encrypted) {
      work.claim(table);
    }
    work.write(
        draft,
        key,
        chosenDepth(),
        Edit.NONE,
        rows(opened, draft),
        Batches.NONE.withLoaded(batchId));
    return result(opened, draft, true);
  }

  private Outcome append(Workspace work, long count, boolean dryRun) {
    OpenTable before = work.openTable(table);
    // The file is read against the least precision, so that its own scale can widen the table's.
    FileOptions options =
        file.appendingTo(
            before.shape.columns().stream()
                .map(ColumnShape::column)
                .map(
                    column ->
                        !column.type().numeric() || column.type().floating()
                            ? column
                            : new Column(
                                column.name(), narrowest(column.type()), column.nullable()))
                .toList());
    TableFile.checkHeader(source, options);
    if (!dryRun) {
      work.claim(table);
    }
    OpenTable stored = dryRun ? before : Fold.run(work, table);
    StoredRows base = new StoredRows(stored);
    Integrity integrity = work.integrity(stored, Integrity.Columns.inserted(stored.shape));
    HeldFailure failure = new HeldFailure();
    Draft draft = Draft.on(base, base.allColumns(), UnaryOperator.identity());
    TableFile opened = null;
    try {
      opened = TableFile.open(source, options);
      checkSameSettings(stored, opened);
      TableFile read = opened;
      draft = Draft.on(base, base.allColumns(), column -> widen(stored, column, read));
      draft.admit(checked(rows(opened, draft), integrity));
    } catch (TacitException e) {
      failure.hold(e);
    }
    integrity.verify(LiveRows.FINDER, LiveRows.FINDER, failure);
    try {
      failure.raise();
      if (dryRun) {
        work.plan(draft, stored.shape.encryption(), stored.key.ring(), Edit.NONE);
      } else {
        work.write(
            draft,
            Edit.NONE,
            rows(requireNonNull(opened), draft),
            stored.batches.withLoaded(batchId));
      }
      return result(requireNonNull(opened), draft, !dryRun);
    } catch (TacitException e) {
      throw !dryRun && draft.refuses(e)
          ? work.refuse(base, count, stored.batches.withRefused(batchId), e)
          : e;
    }
  }

  private static Rows checked(Rows rows, Integrity integrity) {
    return sink -> rows.forEach(sink.andThen(integrity::add));
  }

  private static DataType narrowest(DataType exact) {
    return exact.freeScale()
        ? DataType.decimal(1, 0)
        : new DataType(exact.kind(), Math.max(1, exact.scale()), exact.scale()).like(exact);
  }

  /** An append may repeat the options of the first load, but cannot change them. */
  private void checkSameSettings(OpenTable stored, TableFile opened) {
    checkNames(opened);
    boolean sameRoles =
        roles.isEmpty()
            || stored.shape.columns().stream()
                .allMatch(
                    column ->
                        rolesOf(column.column())
                            .map(named -> column.equals(column.withRoles(named)))
                            .orElse(true));
    boolean sameKey =
        primaryKey.isEmpty()
            || stored
                .declarations
                .primaryKey()
                .map(Constraint.Key::columns)
                .equals(Optional.of(keyColumns(opened)));
    if (!sameRoles
        || !sameKey
        || (depth != null && depth != stored.shape.encryption().depth())
        || (security != null && security != TableRings.security(stored.key.ring()))) {
      throw new TacitException(
          ErrorCode.BAD_REQUEST,
          "An append keeps the key, roles, layout, depth and security of "
              + table
              + ". Leave those options out, and change them with ALTER TABLE.");
    }
  }

  private static ColumnShape widen(OpenTable stored, ColumnShape shape, TableFile opened) {
    DataType old = shape.column().type();
    DataType read = opened.columns().get(position(opened, shape.name())).type();
    boolean exact = old.numeric() && !old.floating();
    if (old.refined()) {
      // The file was read as that type.
      return shape;
    }
    if (exact
        ? read.scale() <= old.scale()
            && (old.kind() == DataType.Kind.DECIMAL || read.kind() == old.kind())
        : old.widen(read).equals(old)) {
      return shape;
    }
    Coding coding = stored.outline(stored.shape.indexOf(shape.name()));
    DataType wide = Codings.publicType(old.widen(read));
    boolean fits =
        !wide.numeric() || coding.extremes().allMatch(value -> ValueProfile.digitsFit(value, wide));
    if (coding.sealedPart().declared() != null || !fits) {
      throw new TacitException(
          ErrorCode.BAD_FILE,
          "Column "
              + shape.name()
              + " is "
              + old
              + ", and cannot widen to the file's "
              + read
              + ". Correct the file, or round with --type.");
    }
    return shape.withColumn(new Column(shape.name(), wide, shape.column().nullable()));
  }

  private Draft newDraft(TableFile opened, Ring ring) {
    checkNames(opened);
    Draft draft =
        new Draft(
            table,
            null,
            opened.columns().stream()
                .map(
                    column ->
                        Codings.blank(
                            new Column(
                                column.name(),
                                Codings.publicType(column.type()),
                                column.nullable()),
                            rolesOf(column).orElse(null),
                            null,
                            null,
                            ring))
                .toList());
    TableShape shape = draft.shape(new Encryption("", ring.name(), chosenDepth()), ring);
    if (!primaryKey.isEmpty()) {
      draft.declarations =
          Declarations.NONE.with(
              ConstraintRules.key(
                  new Constraint.Key(table + "_pkey", keyColumns(opened), true), shape));
    }
    draft.admit(
        checked(
            rows(opened, draft),
            new Integrity(
                shape,
                draft.declarations,
                Integrity.Columns.inserted(shape),
                name -> Optional.empty())));
    return draft;
  }

  private List<String> keyColumns(TableFile opened) {
    return primaryKey.stream()
        .map(name -> opened.columns().get(position(opened, name)).name())
        .toList();
  }

  private void checkNames(TableFile opened) {
    roles.values().stream().flatMap(List::stream).forEach(name -> position(opened, name));
  }

  /** Empty for a column that is to be lean. */
  private Optional<Set<Role>> rolesOf(Column column) {
    Set<Role> named =
        roles.keySet().stream()
            .filter(
                role ->
                    requireNonNull(roles.get(role)).stream()
                        .anyMatch(column.name()::equalsIgnoreCase))
            .collect(Collectors.toSet());
    if (roles.containsKey(Role.FILTER) || roles.containsKey(Role.SUM)) {
      return Optional.of(named);
    }
    return named.isEmpty()
        ? Optional.empty()
        : Optional.of(Sets.union(named, Set.copyOf(Codings.suitable(column.type()))));
  }

  private static Rows rows(TableFile opened, Draft draft) {
    int[] positions =
        draft.codings.stream()
            .mapToInt(coding -> position(opened, coding.shape().name()))
            .toArray();
    return sink ->
        opened.forEachRow(
            fields -> {
              List<@Nullable Object> row = new ArrayList<>(positions.length);
              for (int position : positions) {
                row.add(
                    fields[position] instanceof Long number
                        ? BigDecimal.valueOf(number)
                        : fields[position] instanceof Double number
                            ? Doubles.decimal(number)
                            : fields[position]);
              }
              sink.accept(row);
            });
  }

  private static int position(TableFile opened, String name) {
    List<String> names = opened.columns().stream().map(Column::name).toList();
    return IntStream.range(0, names.size())
        .filter(i -> names.get(i).equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () ->
                new TacitException(
                    ErrorCode.BAD_REQUEST,
                    "The load has no column "
                        + name
                        + ". Use one of "
                        + String.join(", ", names)
                        + "."));
  }

  private static Outcome result(TableFile opened, Draft draft, boolean applied) {
    return new Outcome(
        opened.rows(),
        draft.codings.stream().map(coding -> coding.shape().column()).toList(),
        applied,
        opened.notes());
  }

  private int chosenDepth() {
    return Objects.requireNonNullElse(depth, TableRings.DEFAULT_DEPTH);
  }

  private int chosenSecurity() {
    return Objects.requireNonNullElse(security, TableRings.DEFAULT_SECURITY);
  }
}
