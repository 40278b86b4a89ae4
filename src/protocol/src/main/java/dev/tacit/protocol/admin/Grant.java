package dev.tacit.protocol.admin;

import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.Policy;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lets another tenant query a public table, which it sees as {@code OWNER.TABLE}. */
public record Grant(String table, String tenant, Terms terms) {
  /**
   * What a grant allows, within the table's own policy.
   *
   * @param rows whether queries may return rows, and not only aggregates
   * @param published the columns whose values the tenant may get; null for all, later ones too
   */
  public record Terms(boolean rows, @Nullable List<String> published) {
    /** These terms as a policy on a table's columns. */
    public Policy policy(List<Column> columns) {
      return new Policy(
          !rows,
          columns.stream()
              .map(Column::name)
              .filter(
                  name -> published != null && published.stream().noneMatch(name::equalsIgnoreCase))
              .toList());
    }
  }

  /** The grants that a tenant has made. */
  public record Listing(List<Grant> grants) {}
}
