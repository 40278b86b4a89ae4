package dev.tacit.protocol.table;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What the provider of a public table keeps from its clients. Names match without regard to case.
 *
 * @param aggregatesOnly refuses queries that return the table's rows
 * @param unpublished columns whose values are never sent to a client: as a dictionary, a range, a
 *     group key, a MIN or MAX, or in a row. They can still be joined, summed, counted, and compared
 *     by equality or a range of numbers.
 */
public record Policy(boolean aggregatesOnly, List<String> unpublished) {
  public static final Policy OPEN = new Policy(false, List.of());

  public Policy {
    unpublished = List.copyOf(unpublished);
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
            .toList());
  }

  /** The part that concerns these columns, in their order and spelling. */
  public Policy on(List<Column> columns) {
    return new Policy(
        aggregatesOnly,
        columns.stream().map(Column::name).filter(name -> !publishes(name)).toList());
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
