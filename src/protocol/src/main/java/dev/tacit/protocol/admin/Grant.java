package dev.tacit.protocol.admin;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.Policy;
import dev.tacit.protocol.table.RowProtection;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Lets another tenant query a public table, which it sees as {@code OWNER.TABLE}.
 *
 * @param expires null if it does not
 * @param spent what the tenant has spent of its budget for the table
 */
public record Grant(
    String table,
    String tenant,
    Terms terms,
    @Nullable Instant expires,
    BigDecimal spent,
    boolean declined) {
  /**
   * What a grant allows, within the table's own policy.
   *
   * @param rows whether queries may return rows, and not only aggregates
   * @param published the columns whose values the tenant may get; null for all, later ones too
   * @param protection that of the aggregates, if there are no rows; noise unless it says otherwise
   * @param days how long it lasts; null for ever
   */
  public record Terms(
      boolean rows,
      @Nullable List<String> published,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable RowProtection protection,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Integer days) {
    public Terms {
      protection = protection == null && !rows ? RowProtection.Noisy.DEFAULT : protection;
    }

    public Terms(boolean rows, @Nullable List<String> published) {
      this(rows, published, null, null);
    }

    /** These terms as a policy on a table's columns. */
    public Policy policy(List<Column> columns) {
      return new Policy(
          !rows,
          columns.stream()
              .map(Column::name)
              .filter(
                  name -> published != null && published.stream().noneMatch(name::equalsIgnoreCase))
              .toList(),
          protection);
    }
  }

  /**
   * The grants that a tenant has made, and those made to it.
   *
   * @param received each names its table as {@code OWNER.TABLE}
   */
  public record Listing(List<Grant> grants, List<Grant> received) {}
}
