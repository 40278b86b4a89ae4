package dev.tacit.sdk.model;

import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Comparison;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Values;
import dev.tacit.sql.algebra.Typing;
import dev.tacit.sql.secret.DecisionTree;
import dev.tacit.sql.type.Conversions;
import dev.tacit.sql.type.NumberTypes;
import dev.tacit.sql.type.SessionZone;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.dmg.pmml.Array;
import org.dmg.pmml.DataField;
import org.dmg.pmml.DerivedField;
import org.dmg.pmml.FieldRef;
import org.dmg.pmml.HasDerivedFields;
import org.dmg.pmml.HasFieldReference;
import org.dmg.pmml.InvalidValueTreatmentMethod;
import org.dmg.pmml.MiningField;
import org.dmg.pmml.MiningFunction;
import org.dmg.pmml.OpType;
import org.dmg.pmml.OutlierTreatmentMethod;
import org.dmg.pmml.PMML;
import org.dmg.pmml.Predicate;
import org.dmg.pmml.SimplePredicate;
import org.dmg.pmml.SimpleSetPredicate;
import org.dmg.pmml.Target;
import org.dmg.pmml.Value;
import org.dmg.pmml.tree.TreeModel;
import org.jpmml.model.ArrayUtil;
import org.jspecify.annotations.Nullable;

/** The inputs and the target of a PMML model, and its predicates on them. */
final class PmmlFields {
  /** Less than any step between two stored numbers. */
  private static final BigDecimal HAIR = BigDecimal.ONE.movePointLeft(200);

  private final List<DecisionTree.Input> inputs = new ArrayList<>();
  private final Map<String, Source> sources = new HashMap<>();
  private final Map<String, DerivedField> derived = new HashMap<>();
  private DataType.Kind labels;

  /**
   * An input, as a field sees it.
   *
   * @param rounded whether it passed through a 32-bit float
   * @param order the values of an ordinal field; null where the input's type orders it
   */
  private record Source(
      int input, org.dmg.pmml.DataType type, boolean rounded, @Nullable List<Value> order) {}

  PmmlFields(PMML document, TreeModel model) {
    labels =
        model.requireMiningFunction() == MiningFunction.REGRESSION
            ? DataType.Kind.DECIMAL
            : DataType.Kind.TEXT;
    if (model.requireMiningFunction() != MiningFunction.CLASSIFICATION
        && labels == DataType.Kind.TEXT) {
      throw Pmml.refusal(
          "it is neither a classification nor a regression", "Export a decision tree");
    }
    Map<String, DataField> declared = new HashMap<>();
    document
        .requireDataDictionary()
        .getDataFields()
        .forEach(field -> declared.put(field.requireName(), field));
    for (MiningField used : model.requireMiningSchema().getMiningFields()) {
      DataField field = declared.get(used.requireName());
      if (field == null) {
        throw Pmml.malformed("its data dictionary lacks the field " + used.requireName());
      } else if (used.getUsageType() == MiningField.UsageType.ACTIVE) {
        addInput(field, used);
      } else if (labels == DataType.Kind.TEXT
          && EnumSet.of(MiningField.UsageType.TARGET, MiningField.UsageType.PREDICTED)
              .contains(used.getUsageType())) {
        labels = kind(field.requireDataType());
      }
    }
    Stream.<HasDerivedFields<?>>of(
            document.getTransformationDictionary(), model.getLocalTransformations())
        .filter(Objects::nonNull)
        .flatMap(holder -> holder.getDerivedFields().stream())
        .forEach(field -> derived.put(field.requireName(), field));
    if (model.getTargets() != null
        && model.getTargets().getTargets().stream().anyMatch(PmmlFields::changesScore)) {
      throw Pmml.refusal(
          "its Targets change the scores", "Export it with the final scores in its leaves");
    }
  }

  private static boolean changesScore(Target target) {
    return target.getRescaleFactor().doubleValue() != 1
        || target.getRescaleConstant().doubleValue() != 0
        || Stream.of(target.getMin(), target.getMax(), target.getCastInteger())
            .anyMatch(Objects::nonNull)
        || target.getTargetValues().stream().anyMatch(value -> value.getDefaultValue() != null);
  }

  private void addInput(DataField field, MiningField used) {
    if (used.getMissingValueReplacement() != null
        || used.getOutlierTreatment() != OutlierTreatmentMethod.AS_IS
        || EnumSet.of(InvalidValueTreatmentMethod.AS_MISSING, InvalidValueTreatmentMethod.AS_VALUE)
            .contains(used.getInvalidValueTreatment())
        || field.getValues().stream()
            .anyMatch(value -> value.getProperty() == Value.Property.MISSING)) {
      throw Pmml.refusal(
          "it replaces some values of " + field.requireName(),
          "Export the tree alone, and prepare the value in the call, as in PREDICT(model,"
              + " COALESCE(x, 0))");
    }
    org.dmg.pmml.DataType type = field.requireDataType();
    sources.put(
        field.requireName(),
        new Source(
            inputs.size(),
            type,
            type == org.dmg.pmml.DataType.FLOAT,
            order(
                used.getOpType() == null ? field.getOpType() : used.getOpType(),
                type,
                field.getValues())));
    inputs.add(
        new DecisionTree.Input(
            field.requireName(),
            kind(type) == DataType.Kind.INTEGER ? DataType.Kind.DECIMAL : kind(type)));
  }

  /** Categories of text have no order at all. */
  private static @Nullable List<Value> order(
      @Nullable OpType use, org.dmg.pmml.DataType type, List<Value> values) {
    return use == OpType.ORDINAL
        ? values
        : use == OpType.CATEGORICAL && type == org.dmg.pmml.DataType.STRING ? List.of() : null;
  }

  List<DecisionTree.Input> inputs() {
    return List.copyOf(inputs);
  }

  DataType.Kind labels() {
    return labels;
  }

  private static DataType.Kind kind(org.dmg.pmml.DataType type) {
    return switch (type) {
      case STRING -> DataType.Kind.TEXT;
      case INTEGER -> DataType.Kind.INTEGER;
      case FLOAT, DOUBLE -> DataType.Kind.DECIMAL;
      case BOOLEAN -> DataType.Kind.BOOLEAN;
      case DATE -> DataType.Kind.DATE;
      case DATE_TIME -> DataType.Kind.TIMESTAMP;
      default ->
          throw Pmml.refusal(
              "a field has the type " + type.value(), "Use numbers, text, Booleans or dates");
    };
  }

  /** Exporters wrap an input in derived fields that only change its kind of number. */
  private Source source(String name) {
    DerivedField field = derived.remove(name);
    if (field != null) {
      org.dmg.pmml.DataType type = field.requireDataType();
      Source inner =
          field.requireExpression() instanceof FieldRef alias && alias.getMapMissingTo() == null
              ? source(alias.requireField())
              : null;
      if (inner == null
          || !(type == inner.type
              || (kind(type) == DataType.Kind.DECIMAL
                  && inputs.get(inner.input).kind() == DataType.Kind.DECIMAL))) {
        throw Pmml.refusal(
            "it computes the field " + name,
            "Export the tree alone, and compute the value in the call of PREDICT");
      }
      List<Value> values =
          field.hasValues()
              ? field.getValues()
              : Objects.requireNonNullElse(inner.order, List.of());
      sources.put(
          name,
          new Source(
              inner.input,
              type,
              inner.rounded || type == org.dmg.pmml.DataType.FLOAT,
              order(field.getOpType(), type, values)));
    }
    return Optional.ofNullable(sources.get(name))
        .orElseThrow(() -> Pmml.malformed("it tests " + name + ", which is not one of its inputs"));
  }

  DecisionTree.Test test(Predicate predicate) {
    if (predicate instanceof SimpleSetPredicate set) {
      Source source = source(set.requireField());
      return new DecisionTree.Test(
          source.input,
          set.requireBooleanOperator() == SimpleSetPredicate.BooleanOperator.IS_IN
              ? Comparison.IN
              : Comparison.NOT_IN,
          items(set.requireArray()).stream()
              .map(item -> spelled(item, inputs.get(source.input).kind()))
              .toList(),
          true);
    }
    if (!(predicate instanceof SimplePredicate simple)) {
      throw Pmml.refusal(
          "a node has a compound predicate",
          "Export it with one test in a node, and no surrogate splits");
    }
    Source source = source(simple.requireField());
    Comparison comparison =
        switch (simple.requireOperator()) {
          case EQUAL -> Comparison.IN;
          case NOT_EQUAL -> Comparison.NOT_IN;
          case LESS_THAN -> Comparison.LESS;
          case LESS_OR_EQUAL -> Comparison.AT_MOST;
          case GREATER_THAN -> Comparison.GREATER;
          case GREATER_OR_EQUAL -> Comparison.AT_LEAST;
          case IS_MISSING, IS_NOT_MISSING -> null;
        };
    if (comparison == null) {
      return new DecisionTree.Test(source.input, null, List.of(), false);
    }
    DataType.Kind kind = inputs.get(source.input).kind();
    // Exporters ask whether a number is missing by comparing it with infinity.
    String written = simple.requireValue().toString();
    String value =
        spelled(
            kind == DataType.Kind.DECIMAL
                ? written.replaceFirst("^([-+]?)(INF|Infinity)$", "$11e400")
                : written,
            kind);
    return new DecisionTree.Test(
        source.input,
        comparison,
        List.of(
            source.rounded && !comparison.list() && ranking(simple.requireField()).isEmpty()
                ? beforeRounding(value, source, comparison)
                : value),
        false);
  }

  /** A test of the predicate's field, as SQL can make it. */
  DecisionTree.Test inSql(DecisionTree.Test test, Predicate predicate) {
    Comparison comparison = test.comparison();
    return comparison == null || comparison.list()
        ? test
        : ranking(((SimplePredicate) predicate).requireField())
            .map(ranking -> ranking.asSet(test, comparison))
            .orElse(test);
  }

  /** Two fields may give one input different orders. */
  boolean sameOrder(Predicate one, Predicate other) {
    return Objects.equals(orderOf(one), orderOf(other));
  }

  private @Nullable List<Value> orderOf(Predicate predicate) {
    return source(((HasFieldReference<?>) predicate).requireField()).order;
  }

  private Optional<Ranking> ranking(String field) {
    Source source = source(field);
    return Optional.ofNullable(source.order)
        .flatMap(order -> Ranking.of(field, inputs.get(source.input).kind(), order));
  }

  private static Collection<?> items(Array array) {
    return array.getValue() instanceof Collection<?> parsed
        ? parsed
        : ArrayUtil.parse(
            array.requireType(), String.valueOf(Objects.requireNonNullElse(array.getValue(), "")));
  }

  /** The threshold that parts exact values as the given one parts them once they are floats. */
  private static String beforeRounding(String written, Source source, Comparison comparison) {
    double threshold =
        source.type == org.dmg.pmml.DataType.FLOAT
            ? Float.parseFloat(written)
            : Double.parseDouble(written);
    if (Math.abs(threshold) >= Float.MAX_VALUE) {
      return written;
    }
    boolean inclusive = comparison == Comparison.AT_MOST || comparison == Comparison.GREATER;
    float below = (float) threshold;
    if (inclusive ? below > threshold : below >= threshold) {
      below = Math.nextDown(below);
    }
    BigDecimal middle =
        new BigDecimal(below)
            .add(new BigDecimal(Math.nextUp(below)))
            .divide(BigDecimal.valueOf(2), MathContext.UNLIMITED);
    boolean roundsDown = Float.floatToIntBits(below) % 2 == 0;
    return (roundsDown ? middle.add(HAIR) : middle.subtract(HAIR)).toPlainString();
  }

  /** One spelling for each value, so that equal labels are equal as text. */
  static String spelled(Object value, DataType.Kind kind) {
    try {
      if (kind == DataType.Kind.TIMESTAMP) {
        // As in a file, an offset is applied.
        Object instant =
            SessionZone.within(
                ZoneOffset.UTC, () -> Conversions.parse(value.toString(), DataType.TIMESTAMPTZ));
        return Values.text(LocalDateTime.ofInstant((Instant) instant, ZoneOffset.UTC));
      }
      boolean numeric = kind == DataType.Kind.INTEGER || kind == DataType.Kind.DECIMAL;
      Object parsed =
          Conversions.parse(
              value.toString(), numeric ? NumberTypes.QUOTIENT : Typing.literal(null, kind).type());
      return parsed instanceof BigDecimal number
          ? (kind == DataType.Kind.INTEGER
                  ? number.setScale(0, RoundingMode.UNNECESSARY)
                  : number.stripTrailingZeros())
              .toPlainString()
          : Values.text(parsed);
    } catch (TacitException | ArithmeticException e) {
      throw Pmml.malformed("a threshold or score is not of its field's type");
    }
  }
}
