package dev.tacit.sql.change;

import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Snapshot;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Secret;
import dev.tacit.sql.resolve.Parsed;
import dev.tacit.sql.resolve.Resolved;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** UPDATE or DELETE, read as the SELECT of its assigned values from the rows that it changes. */
public final class Modify implements Change {
  /** For where only the types matter. */
  static final UnaryOperator<String> NO_DEFAULTS = column -> "NULL";

  public final @Nullable Returning returning;
  private final RowSyntax syntax;

  Modify(RowSyntax syntax) {
    this.syntax = syntax;
    this.returning = Returning.of(syntax);
    RowSyntax.targets(syntax.statement.targets);
    // Whatever needs no catalog to be refused is refused before any request.
    values(NO_DEFAULTS);
  }

  @Override
  public String table() {
    return syntax.table;
  }

  /** The values alone. {@code defaults} gives the SQL of a column's DEFAULT. */
  public Parsed values(UnaryOperator<String> defaults) {
    return syntax.query(change -> RowSyntax.select(change, List.of(), change.source, defaults));
  }

  /** Each changed row as it stands, and then its values. */
  public Parsed rows(UnaryOperator<String> defaults) {
    return syntax.query(
        change ->
            RowSyntax.select(change, List.of(change.name().plusStar()), change.source, defaults));
  }

  /**
   * Resolves the names of its {@link #values}, and checks the types. {@code refused} gets the
   * failure of a constant.
   */
  public RowChange resolve(Parsed values, Snapshot snapshot, Consumer<TacitException> refused) {
    Resolved resolved = values.resolve(snapshot);
    List<Secret> secrets = resolved.bind(values.secrets());
    Block rows = resolved.block();
    TableInfo info = snapshot.require(table());
    Map<String, Expr> assignments = new LinkedHashMap<>();
    syntax
        .assigned(info, rows.outputs(), secrets, refused)
        .forEach(column -> assignments.put(column.name(), rows.outputs().get(assignments.size())));
    List<Block.Leaf> named =
        rows.from()
            .parts()
            .filter(
                leaf ->
                    leaf instanceof Block.Stored stored
                        && stored.table().name().equals(info.name()))
            .toList();
    return new RowChange(
        named.isEmpty() ? -1 : named.get(0).id(),
        rows.from() instanceof Block.Stored
            && rows.walk().noneMatch(Expr.Subquery.class::isInstance),
        rows.where(),
        Collections.unmodifiableMap(assignments),
        List.copyOf(secrets));
  }

  Map<Integer, DataType> parameters(UnaryOperator<Parsed> views, Snapshot snapshot) {
    return syntax.parameters(views.apply(values(NO_DEFAULTS)), snapshot);
  }

  @Override
  public String toString() {
    return "Modify[table=" + table() + "]";
  }
}
