package dev.tacit.sql.secret;

import dev.tacit.sql.algebra.AggregateKind;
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

/**
 * An aggregate of the kind that Calcite's rules know, without Calcite's types: by those, the
 * average of integers is an integer.
 */
public final class Aggregator extends SqlAggFunction {
  public static final Map<AggregateKind, Aggregator> ALL =
      Arrays.stream(AggregateKind.values())
          .collect(Collectors.toUnmodifiableMap(kind -> kind, Aggregator::new));

  private final AggregateKind aggregate;

  private Aggregator(AggregateKind aggregate) {
    super(
        "$" + aggregate,
        null,
        kind(aggregate),
        ReturnTypes.explicit(SqlTypeName.ANY),
        null,
        OperandTypes.VARIADIC,
        SqlFunctionCategory.SYSTEM,
        false,
        false,
        Optionality.FORBIDDEN);
    this.aggregate = aggregate;
  }

  private static SqlKind kind(AggregateKind aggregate) {
    return switch (aggregate) {
      case COUNT,
          SUM,
          MIN,
          MAX,
          AVG,
          VAR_POP,
          VAR_SAMP,
          STDDEV_POP,
          STDDEV_SAMP,
          COVAR_POP,
          COVAR_SAMP ->
          SqlKind.valueOf(aggregate.name());
      case PERCENTILE_CONT, PERCENTILE_DISC, RANKED, CORR, STRING_AGG, MODE, GROUPING ->
          SqlKind.OTHER_FUNCTION;
    };
  }

  public static Optional<AggregateKind> named(String name) {
    String standard =
        name.equals("STDDEV")
            ? "STDDEV_SAMP"
            : name.equals("VARIANCE") || name.equals("VAR") ? "VAR_SAMP" : name;
    return Arrays.stream(AggregateKind.values())
        .filter(kind -> kind.name().equals(standard))
        .findFirst();
  }

  public AggregateKind aggregate() {
    return aggregate;
  }
}
