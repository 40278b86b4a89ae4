package dev.tacit.sdk.model;

import com.google.common.collect.Comparators;
import dev.tacit.protocol.plan.Comparison;
import dev.tacit.protocol.table.DataType;
import dev.tacit.sql.secret.DecisionTree.Test;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.dmg.pmml.Value;

/**
 * The order that an ordinal field gives its values, where that is not SQL's.
 *
 * @param stranger a value that the field does not have
 */
record Ranking(String field, List<String> values, String stranger) {
  private static final int MAX_VALUES = 1024;

  /** Empty if the field compares as SQL compares it. */
  static Optional<Ranking> of(String field, DataType.Kind kind, List<Value> declared) {
    List<String> values =
        declared.stream()
            .filter(value -> value.getProperty() == Value.Property.VALID)
            .map(value -> PmmlFields.spelled(value.requireValue(), kind))
            .distinct()
            .toList();
    if (kind == DataType.Kind.TEXT) {
      if (values.isEmpty() || values.size() > MAX_VALUES) {
        throw Pmml.refusal(
            "it compares the text field " + field + " by order, and the field gives none",
            "Make the field ordinal, and list up to " + MAX_VALUES + " values in their order");
      }
      return Optional.of(new Ranking(field, values, Collections.max(values) + '\uFFFF'));
    } else if (kind != DataType.Kind.DECIMAL) {
      // As they are spelled, times and Booleans sort as their values do.
      if (Comparators.isInOrder(values, Comparator.naturalOrder())) {
        return Optional.empty();
      }
      throw Pmml.refusal(
          "the ordinal field " + field + " is out of its type's order", "Give it the type string");
    }
    List<BigDecimal> numbers = values.stream().map(BigDecimal::new).toList();
    return Comparators.isInOrder(numbers, Comparator.naturalOrder())
        ? Optional.empty()
        : Optional.of(
            new Ranking(
                field, values, Collections.max(numbers).add(BigDecimal.ONE).toPlainString()));
  }

  /**
   * Asks whether the input is among the values below the threshold. That list is always as long as
   * the field's, since its length would show the threshold.
   */
  Test asSet(Test test, Comparison comparison) {
    int rank = values.indexOf(test.values().get(0));
    if (rank < 0) {
      throw Pmml.malformed("a threshold is not among the values of the ordinal field " + field);
    }
    boolean inclusive = comparison == Comparison.AT_MOST || comparison == Comparison.GREATER;
    List<String> below = new ArrayList<>(values.subList(0, inclusive ? rank + 1 : rank));
    below.addAll(
        Collections.nCopies(
            values.size() - below.size(), below.isEmpty() ? stranger : below.get(0)));
    return new Test(
        test.input(), comparison.upperBound() ? Comparison.IN : Comparison.NOT_IN, below, true);
  }

  @Override
  public String toString() {
    return "Ranking[" + field + "]";
  }
}
