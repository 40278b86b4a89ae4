package dev.tacit.protocol.table;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the provider of a public table keeps from its clients. Names match without regard to case.
 *
 * @param aggregatesOnly allows only aggregates, under the {@code protection}
 * @param unpublished columns whose values are never sent to a client: as a dictionary, a range, a
 *     group key, a MIN or MAX, or in a row. They can still be joined, summed, counted, and compared
 *     by equality or a range of numbers.
 * @param protection null unless it is aggregates only; then noise, unless it says otherwise
 */
public record Policy(
    boolean aggregatesOnly,
    List<String> unpublished,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable RowProtection protection) {
  public static final Policy OPEN = new Policy(false, List.of());

  public Policy {
    unpublished = List.copyOf(unpublished);
    protection = protection == null && aggregatesOnly ? RowProtection.Noisy.DEFAULT : protection;
    aggregatesOnly = protection != null;
  }

  public Policy(boolean aggregatesOnly, List<String> unpublished) {
    this(aggregatesOnly, unpublished, null);
  }

  /** Refuses what a table of those columns cannot be held to. */
  public void check(List<Column> columns) {
    checkNames(unpublished, columns);
    if (protection != null) {
      protection.check(columns);
    }
  }

  public Optional<RowProtection.Noisy> noise() {
    return protection instanceof RowProtection.Noisy noisy ? Optional.of(noisy) : Optional.empty();
  }

  public static TacitException notForEncrypted() {
    return new TacitException(
        ErrorCode.BAD_REQUEST,
        "A policy is for public tables; only the holder of its key can read an encrypted one. Leave"
            + " the policy out, or load the table with --public.");
  }

  public boolean publishes(String column) {
    return unpublished.stream().noneMatch(column::equalsIgnoreCase);
  }

  /** The restrictions of both. */
  public Policy and(Policy other) {
    return new Policy(
        aggregatesOnly || other.aggregatesOnly,
        Stream.concat(unpublished.stream(), other.unpublished.stream().filter(this::publishes))
            .toList(),
        protection == null
            ? other.protection
            : other.protection == null ? protection : protection.and(other.protection));
  }

  /** The part that concerns these columns, in their order and spelling. */
  public Policy on(List<Column> columns) {
    return new Policy(
        aggregatesOnly,
        columns.stream().map(Column::name).filter(name -> !publishes(name)).toList(),
        protection instanceof RowProtection.Noisy noisy ? noisy.on(columns) : protection);
  }

  /** Refuses a name that is not among the columns, since a misspelt one would protect nothing. */
  public static void checkNames(List<String> names, List<Column> columns) {
    for (String name : names) {
      if (columns.stream().map(Column::name).noneMatch(name::equalsIgnoreCase)) {
        throw new TacitException(
            ErrorCode.UNKNOWN_COLUMN,
            "The policy names \"%s\", which is not a column of the table. Use one of %s."
                .formatted(
                    name,
                    columns.stream()
                        .map(column -> '"' + column.name() + '"')
                        .collect(Collectors.joining(", "))));
      }
    }
  }
}
