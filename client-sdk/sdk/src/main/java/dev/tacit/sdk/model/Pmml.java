package dev.tacit.sdk.model;

import com.google.common.base.Throwables;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Comparison;
import dev.tacit.sql.secret.DecisionTree;
import dev.tacit.sql.secret.DecisionTree.Leaf;
import dev.tacit.sql.secret.DecisionTree.Split;
import dev.tacit.sql.secret.DecisionTree.Test;
import jakarta.xml.bind.JAXBException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import javax.xml.parsers.ParserConfigurationException;
import org.dmg.pmml.False;
import org.dmg.pmml.HasFieldReference;
import org.dmg.pmml.PMML;
import org.dmg.pmml.PMMLObject;
import org.dmg.pmml.Predicate;
import org.dmg.pmml.ScoreDistribution;
import org.dmg.pmml.SimplePredicate;
import org.dmg.pmml.True;
import org.dmg.pmml.tree.LeafNode;
import org.dmg.pmml.tree.Node;
import org.dmg.pmml.tree.TreeModel;
import org.jpmml.model.JAXBSerializer;
import org.jpmml.model.MarkupException;
import org.jpmml.model.SAXUtil;
import org.jpmml.model.filters.ImportFilter;
import org.xml.sax.SAXException;
import org.xml.sax.SAXParseException;

/**
 * Reads a PMML TreeModel. It refuses whatever would change a prediction and is not carried over.
 */
public final class Pmml {
  private static final int MAX_BYTES = 16_000_000;
  private static final Leaf NO_LABEL = new Leaf(null);

  private final TreeModel model;
  private final PmmlFields fields;
  private final IdentityHashMap<Node, DecisionTree.Node> converted = new IdentityHashMap<>();

  private Pmml(PMML document, TreeModel model) {
    this.model = model;
    this.fields = new PmmlFields(document, model);
  }

  public static DecisionTree read(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      // A pipe has no size to ask for.
      byte[] bytes = in.readNBytes(MAX_BYTES + 1);
      if (bytes.length > MAX_BYTES) {
        throw refusal("it has over 16 MB", "Train a smaller tree");
      }
      PMMLObject root =
          new JAXBSerializer()
              .unmarshal(
                  SAXUtil.createFilteredSource(
                      new ByteArrayInputStream(bytes), new ImportFilter(), new KnownChoices()));
      if (!(root instanceof PMML document)
          || document.getModels().size() != 1
          || !(document.getModels().get(0) instanceof TreeModel tree)) {
        throw refusal("it is not one TreeModel", "Export a single decision tree");
      }
      return new Pmml(document, tree).tree();
    } catch (IOException e) {
      throw new TacitException(
          ErrorCode.BAD_FILE, "Cannot read " + file + ". Check the path and its permissions.", e);
    } catch (JAXBException
        | SAXException
        | ParserConfigurationException
        | IllegalArgumentException
        | ClassCastException e) {
      // The parser's own message may quote a threshold.
      throw malformed(
          Throwables.getRootCause(e) instanceof SAXParseException at
              ? "it is not well-formed PMML, at line " + at.getLineNumber()
              : "it is not well-formed PMML");
    } catch (MarkupException e) {
      throw malformed("it lacks an element or attribute that PMML requires");
    } catch (StackOverflowError e) {
      throw tooDeep();
    }
  }

  static TacitException refusal(String cause, String remedy) {
    return new TacitException(
        ErrorCode.BAD_FILE, "The model cannot be imported: " + cause + ". " + remedy + ".");
  }

  static TacitException malformed(String cause) {
    return refusal(cause, "Export it again as PMML");
  }

  private static TacitException tooDeep() {
    return refusal(
        "a path has over " + DecisionTree.MAX_DEPTH + " tests",
        "Train it with a lower maximum depth");
  }

  private DecisionTree tree() {
    if (!model.isScorable()) {
      throw malformed("it is marked as not scorable");
    }
    DecisionTree.Node root = choose(new LeafNode(), List.of(model.requireNode()), 0);
    long leaves = root.labels().limit(DecisionTree.MAX_LEAVES + 1L).count();
    if (leaves == 0) {
      throw malformed("no leaf has a score");
    } else if (leaves > DecisionTree.MAX_LEAVES) {
      throw refusal("it has over " + DecisionTree.MAX_LEAVES + " leaves", "Train it with fewer");
    } else if (root.depth() > DecisionTree.MAX_DEPTH) {
      throw tooDeep();
    }
    return new DecisionTree(DecisionTree.VERSION, fields.inputs(), fields.labels(), root);
  }

  private DecisionTree.Node node(Node node, int depth) {
    DecisionTree.Node known = converted.get(node);
    if (known == null) {
      known = node.hasNodes() ? choose(node, node.getNodes(), depth) : score(node);
      converted.put(node, known);
    }
    return known;
  }

  private Leaf score(Node node) {
    Object score =
        node.getScore() != null || !node.hasScoreDistributions()
            ? node.getScore()
            : node.getScoreDistributions().stream()
                .reduce((a, b) -> weight(b) > weight(a) ? b : a)
                .orElseThrow()
                .requireValue();
    return score == null ? NO_LABEL : new Leaf(PmmlFields.spelled(score, fields.labels()));
  }

  private static double weight(ScoreDistribution share) {
    return (share.getProbability() == null ? share.requireRecordCount() : share.getProbability())
        .doubleValue();
  }

  /** A row takes the first child whose predicate is true. */
  private DecisionTree.Node choose(Node parent, List<Node> children, int depth) {
    if (children.isEmpty()) {
      return model.getNoTrueChildStrategy() == TreeModel.NoTrueChildStrategy.RETURN_LAST_PREDICTION
          ? score(parent)
          : NO_LABEL;
    }
    Node first = children.get(0);
    List<Node> rest = children.subList(1, children.size());
    if (first.requirePredicate() instanceof True) {
      return node(first, depth);
    } else if (first.requirePredicate() instanceof False) {
      return choose(parent, rest, depth);
    } else if (depth == DecisionTree.MAX_DEPTH) {
      throw tooDeep();
    }
    Test test = fields.test(first.requirePredicate());
    Comparison comparison = test.comparison();
    DecisionTree.Node yes = node(first, depth + 1);
    if (comparison == null) {
      DecisionTree.Node no = choose(parent, rest, depth + 1);
      boolean missing =
          ((SimplePredicate) first.requirePredicate()).requireOperator()
              == SimplePredicate.Operator.IS_MISSING;
      return missing ? new Split(test, yes, no, null) : new Split(test, no, yes, null);
    }
    Test opposite = new Test(test.input(), comparison.negate(), test.values(), test.set());
    boolean paired = endsWith(first.requirePredicate(), opposite, rest);
    DecisionTree.Node no = paired ? node(rest.get(0), depth + 1) : choose(parent, rest, depth + 1);
    DecisionTree.Node missing =
        switch (model.getMissingValueStrategy()) {
          case NONE -> paired ? choose(parent, List.of(), depth + 1) : no;
          case NULL_PREDICTION -> NO_LABEL;
          case LAST_PREDICTION -> score(parent);
          case DEFAULT_CHILD -> node(defaultChild(parent), depth + 1);
          default ->
              throw refusal(
                  "it blends branches for a missing value",
                  "Export it with another missingValueStrategy");
        };
    // By identity, since branches that happen to have equal labels must not change the shape.
    Set<DecisionTree.Node> shared = Collections.newSetFromMap(new IdentityHashMap<>());
    shared.add(missing);
    Test asked = shared.contains(yes) && !shared.contains(no) ? opposite : test;
    Test made = fields.inSql(asked, first.requirePredicate());
    return shared.contains(no)
        ? new Split(made, yes, no, null)
        : shared.contains(yes) ? new Split(made, no, yes, null) : new Split(made, yes, no, missing);
  }

  /**
   * Whether the one child left is the other side of a two-way split, and so needs no test. The
   * service sees the outcome, so values have no say in it, and can only fail the import.
   */
  private boolean endsWith(Predicate first, Test opposite, List<Node> rest) {
    // Exporters that merge a chain of splits into one node leave the last branch as its score.
    boolean merged =
        model.getSplitCharacteristic() == TreeModel.SplitCharacteristic.MULTI_SPLIT
            && model.getNoTrueChildStrategy()
                == TreeModel.NoTrueChildStrategy.RETURN_LAST_PREDICTION;
    if (merged
        || rest.size() != 1
        || !(rest.get(0).requirePredicate() instanceof HasFieldReference)) {
      return false;
    }
    Test last = fields.test(rest.get(0).requirePredicate());
    boolean opposed =
        last.input() == opposite.input()
            && fields.sameOrder(first, rest.get(0).requirePredicate())
            && last.comparison() == opposite.comparison()
            && last.set() == opposite.set();
    if (opposed && !Set.copyOf(last.values()).equals(Set.copyOf(opposite.values()))) {
      throw refusal(
          "a node ends in opposite tests of "
              + fields.inputs().get(last.input()).name()
              + " whose values differ, which its shape would show",
          "Give both the same value, or add a last child with a True predicate for the other rows");
    }
    return opposed;
  }

  private static Node defaultChild(Node parent) {
    String id = String.valueOf(parent.requireDefaultChild());
    return parent.getNodes().stream()
        .filter(child -> id.equals(String.valueOf(child.getId())))
        .findFirst()
        .orElseThrow(() -> malformed("a default child does not exist"));
  }
}
