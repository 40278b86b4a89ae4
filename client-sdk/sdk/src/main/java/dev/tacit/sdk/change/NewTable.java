package dev.tacit.sdk.change;

import dev.tacit.protocol.encrypted.TableRings;
import dev.tacit.protocol.encrypted.TableShape;
import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Encryption;
import dev.tacit.protocol.table.Role;
import dev.tacit.protocol.table.Values;
import dev.tacit.sdk.vault.Batches;
import dev.tacit.sdk.vault.Declarations;
import dev.tacit.sdk.vault.OpenTable;
import dev.tacit.sdk.vault.SealedCoding;
import dev.tacit.sdk.vault.TableKey;
import dev.tacit.sql.change.ColumnSpec;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A table that is written from nothing, or in place of another. Its codings are as narrow as its
 * rows allow.
 */
public final class NewTable {
  public String name;
  public final List<Definition> columns;
  public Declarations declarations = Declarations.NONE;

  private Batches batches = Batches.NONE;
  private final TableKey key;
  private final int depth;

  /**
   * A column without its values.
   *
   * @param roles null for the default planes
   */
  public record Definition(
      Column column,
      @Nullable Collection<Role> roles,
      @Nullable String domain,
      SealedCoding.@Nullable Declared declared) {
    public static Definition of(ColumnSpec spec, boolean notNull) {
      return new Definition(
          new Column(spec.name(), spec.type(), !notNull),
          spec.roles(),
          spec.domain(),
          new SealedCoding.Declared(notNull, ordinal(spec.min()), ordinal(spec.max())));
    }

    /** For a column of a query. */
    public static Definition of(String name, DataType type) {
      return new Definition(new Column(name, Codings.publicType(type), true), null, null, null);
    }

    private static @Nullable BigDecimal ordinal(@Nullable Object value) {
      return value == null ? null : Values.ordinal(value);
    }

    public Definition typed(DataType type) {
      return new Definition(
          new Column(column.name(), type, column.nullable()),
          roles,
          domain,
          Objects.requireNonNullElse(declared, new SealedCoding.Declared(false, null, null)));
    }

    public Definition named(String other) {
      return new Definition(
          new Column(other, column.type(), column.nullable()), roles, domain, declared);
    }
  }

  private NewTable(String name, List<Definition> columns, TableKey key, int depth) {
    this.name = name;
    this.columns = new ArrayList<>(columns);
    this.key = key;
    this.depth = depth;
  }

  /** A setting that is null has its default. */
  public static NewTable of(
      Workspace work,
      String name,
      List<Definition> columns,
      @Nullable Integer depth,
      @Nullable Integer security) {
    int levels = Objects.requireNonNullElse(depth, TableRings.DEFAULT_DEPTH);
    return new NewTable(
        name,
        columns,
        work.newKey(Objects.requireNonNullElse(security, TableRings.DEFAULT_SECURITY), levels),
        levels);
  }

  /** With the definition of a table, and its settings where these are null. */
  public static NewTable like(
      Workspace work, OpenTable old, @Nullable Integer depth, @Nullable Integer security) {
    work.claim(old.shape.name());
    int levels = Objects.requireNonNullElse(depth, old.shape.encryption().depth());
    NewTable table =
        new NewTable(
            old.shape.name(),
            IntStream.range(0, old.shape.columns().size())
                .mapToObj(old::outline)
                .map(
                    coding ->
                        new Definition(
                            coding.shape().column(),
                            coding.shape().lean() == null ? coding.shape().roles() : null,
                            coding.shape().domain(),
                            coding.sealedPart().declared()))
                .toList(),
            work.key(old, security, levels),
            levels);
    table.declarations = old.declarations;
    table.batches = old.batches;
    return table;
  }

  /** So that a load which it has had can be made again. */
  public void forgetLoads() {
    batches = Batches.NONE;
  }

  public int chunkRows() {
    return key.ring().slots();
  }

  /** Its columns, as they would be with no rows. */
  public TableShape shape() {
    return draft().shape(new Encryption(key.id(), key.ring().name(), depth), key.ring());
  }

  public void write(Workspace work, Rows rows) {
    Draft draft = draft();
    draft.admit(rows);
    work.write(draft, key, depth, Edit.NONE, rows, batches);
  }

  /** Writes it as a view that stores no rows. */
  public void writeView(Workspace work, String sql, List<String> reads) {
    columns.replaceAll(column -> new Definition(column.column, List.of(), null, null));
    Draft draft = draft();
    draft.define(sql, reads);
    work.write(draft, key, depth, Edit.NONE, Rows.NONE, batches);
  }

  private Draft draft() {
    Draft draft =
        new Draft(
            name,
            null,
            columns.stream()
                .map(
                    column ->
                        Codings.blank(
                            column.column,
                            column.roles,
                            column.domain,
                            column.declared,
                            key.ring()))
                .toList());
    draft.declarations = declarations;
    return draft;
  }
}
