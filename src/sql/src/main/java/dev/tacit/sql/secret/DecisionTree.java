package dev.tacit.sql.secret;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.tacit.protocol.plan.Comparison;
import dev.tacit.protocol.table.DataType;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A model, as the client stores it. Its shape and inputs show in templates; its values and labels
 * are secrets.
 *
 * @param labels their type
 */
public record DecisionTree(int version, List<Input> inputs, DataType.Kind labels, Node root) {
  public static final int VERSION = 2;
  public static final int MAX_DEPTH = 15;
  public static final int MAX_LEAVES = 256;

  /** A value that the model takes. */
  public record Input(String name, DataType.Kind kind) {}

  /** A leaf, or a test with its branches. */
  @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "node")
  public sealed interface Node {
    default List<Node> branches() {
      return List.of();
    }

    default int depth() {
      return branches().stream().mapToInt(branch -> 1 + branch.depth()).max().orElse(0);
    }

    /** That of each leaf which has one. */
    default Stream<String> labels() {
      return this instanceof Leaf leaf
          ? Stream.ofNullable(leaf.label)
          : branches().stream().flatMap(Node::labels);
    }
  }

  /** With no label, the prediction is NULL. */
  public record Leaf(@Nullable String label) implements Node {
    @Override
    public String toString() {
      return "Leaf[redacted]";
    }
  }

  /**
   * What is asked of an input.
   *
   * @param comparison null if it asks whether the input is missing
   * @param set whether the values are a list, whose length is padded
   */
  public record Test(int input, @Nullable Comparison comparison, List<String> values, boolean set) {
    @Override
    public String toString() {
      return "Test[redacted]";
    }
  }

  /** With no {@code missing} branch, a NULL input takes {@code no}. */
  public record Split(Test test, Node yes, Node no, @Nullable Node missing) implements Node {
    @Override
    public List<Node> branches() {
      return missing == null ? List.of(yes, no) : List.of(yes, no, missing);
    }
  }
}
