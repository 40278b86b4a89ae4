package dev.tacit.planner.sql;

import dev.tacit.planner.algebra.AggregateKind;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.Optionality;

/** Carries an aggregate through Calcite, which would otherwise rewrite AVG with its own types. */
final class Aggregator extends SqlAggFunction {
  static final Map<AggregateKind, Aggregator> ALL =
      Arrays.stream(AggregateKind.values())
          .collect(Collectors.toUnmodifiableMap(kind -> kind, Aggregator::new));

  private final AggregateKind aggregate;

  private Aggregator(AggregateKind aggregate) {
    super(
        "$" + aggregate,
        null,
        SqlKind.OTHER_FUNCTION,
        ReturnTypes.explicit(SqlTypeName.ANY),
        null,
        OperandTypes.VARIADIC,
        SqlFunctionCategory.SYSTEM,
        false,
        false,
        Optionality.FORBIDDEN);
    this.aggregate = aggregate;
  }

  static Optional<AggregateKind> named(String name) {
    String standard =
        name.equals("STDDEV")
            ? "STDDEV_SAMP"
            : name.equals("VARIANCE") || name.equals("VAR") ? "VAR_SAMP" : name;
    return Arrays.stream(AggregateKind.values())
        .filter(kind -> kind.name().equals(standard))
        .findFirst();
  }

  AggregateKind aggregate() {
    return aggregate;
  }
}
