package dev.tacit.testkit;

import dev.tacit.sql.algebra.SqlWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;

/** A full binary tree, as PMML and as the SQL that evaluates it. */
public final class RandomTree {
  public static final List<String> STRATEGIES =
      List.of("none", "nullPrediction", "lastPrediction", "defaultChild");

  private static final List<String> OPERATORS = List.of("<", "<=", ">", ">=", "=", "<>");
  private static final List<String> NAMES =
      List.of("lessThan", "lessOrEqual", "greaterThan", "greaterOrEqual", "equal", "notEqual");
  private static final List<Integer> OPPOSITES = List.of(3, 2, 1, 0, 5, 4);

  /** An input, the SQL that gives it, and how to draw a threshold for it. */
  public record Feature(String name, String sql, boolean text, Function<Random, Object> draw) {}

  private record Part(String xml, String sql) {}

  final String pmml;
  public final String sql;

  private final List<Feature> features;
  private final List<String> labels;
  private final String strategy;
  private final Random shape;
  private final Random secrets;
  private int leaves;

  /** Numbers as labels make it a regression. */
  public RandomTree(
      List<Feature> features,
      List<String> labels,
      int depth,
      String strategy,
      Random shape,
      Random secrets) {
    this.features = features;
    this.labels = new ArrayList<>(labels);
    this.strategy = strategy;
    this.shape = shape;
    this.secrets = secrets;
    Collections.shuffle(this.labels, secrets);
    Part root = node("<True/>", "root", depth);
    sql = root.sql;
    pmml =
        document(
            features,
            regression() ? "regression" : "classification",
            "missingValueStrategy='" + strategy + "'",
            root.xml);
  }

  public static String document(
      List<Feature> features, String function, String attributes, String root) {
    return "<PMML xmlns='http://www.dmg.org/PMML-4_4'"
        + " version='4.4'><Header/><DataDictionary><DataField name='y' optype='categorical'"
        + " dataType='string'/>"
        + features.stream()
            .map(
                f ->
                    "<DataField name='"
                        + f.name
                        + "' optype='continuous' dataType='"
                        + (f.text ? "string" : "double")
                        + "'/>")
            .collect(Collectors.joining())
        + "</DataDictionary><TreeModel functionName='"
        + function
        + "' "
        + attributes
        + "><MiningSchema><MiningField name='y' usageType='target'/>"
        + features.stream()
            .map(f -> "<MiningField name='" + f.name + "'/>")
            .collect(Collectors.joining())
        + "</MiningSchema>"
        + root
        + "</TreeModel></PMML>";
  }

  public Path write(Path directory) throws IOException {
    return Files.writeString(directory.resolve("tree.pmml"), pmml);
  }

  private boolean regression() {
    return labels.get(0).matches("[-\\d.]+");
  }

  private Part node(String predicate, String id, int depth) {
    String label =
        labels.get(
            leaves < labels.size() && depth == 0 ? leaves++ : secrets.nextInt(labels.size()));
    String own = regression() ? label : SqlWriter.quote(label);
    String open = "<Node id='" + id + "' score='" + label + "'";
    if (depth == 0) {
      return new Part(open + ">" + predicate + "</Node>", own);
    }
    Feature feature = features.get(shape.nextInt(features.size()));
    Object value = feature.draw.apply(secrets);
    int operator =
        feature.text ? 4 + shape.nextInt(2) : shape.nextInt(shape.nextInt(6) == 0 ? 6 : 4);
    IntFunction<String> xml =
        op ->
            "<SimplePredicate field='"
                + feature.name
                + "' operator='"
                + NAMES.get(op)
                + "' value='"
                + value
                + "'/>";
    String test =
        feature.sql
            + " "
            + OPERATORS.get(operator)
            + " "
            + (feature.text ? SqlWriter.quote(value.toString()) : value);
    if (feature.text && shape.nextBoolean()) {
      Object other = feature.draw.apply(secrets);
      xml =
          op ->
              "<SimpleSetPredicate field='"
                  + feature.name
                  + "' booleanOperator='"
                  + (op == 4 ? "isIn" : "isNotIn")
                  + "'><Array type='string'>\""
                  + value
                  + "\" \""
                  + other
                  + "\"</Array></SimpleSetPredicate>";
      test =
          feature.sql + (operator == 4 ? " IN ('" : " NOT IN ('") + value + "', '" + other + "')";
    }
    boolean paired = shape.nextBoolean();
    boolean defaultsToYes = shape.nextBoolean();
    Part yes = node(xml.apply(operator), id + "y", depth - 1);
    Part no = node(paired ? xml.apply(OPPOSITES.get(operator)) : "<True/>", id + "n", depth - 1);
    String missing =
        switch (strategy) {
          case "none" -> paired ? "NULL" : no.sql;
          case "nullPrediction" -> "NULL";
          case "lastPrediction" -> own;
          default -> defaultsToYes ? yes.sql : no.sql;
        };
    return new Part(
        open
            + " defaultChild='"
            + id
            + (defaultsToYes ? "y" : "n")
            + "'>"
            + predicate
            + yes.xml
            + no.xml
            + "</Node>",
        "(CASE WHEN "
            + test
            + " THEN "
            + yes.sql
            + " WHEN NOT "
            + test
            + " THEN "
            + no.sql
            + " ELSE "
            + missing
            + " END)");
  }
}
