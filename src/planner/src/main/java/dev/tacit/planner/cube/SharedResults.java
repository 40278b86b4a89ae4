package dev.tacit.planner.cube;

import dev.tacit.protocol.limit.Deadline;
import dev.tacit.protocol.plan.Atom;
import dev.tacit.protocol.plan.Comparison;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * Lets groups that cannot match together share a result. A secret equality holds for one value of
 * its column, so a reply needs only as many results as one value has groups.
 */
final class SharedResults {
  /** By cell: the number of its group with its choice, which is its values under equalities. */
  private final int[] parts;

  /** The parts of each choice. */
  private final CellBuckets byChoice;

  private final int choices;
  private final int count;

  private SharedResults(int[] groups, int[] choice, int choices) {
    Numbering numbering = new Numbering();
    parts = new int[groups.length];
    int[] choiceOfPart = new int[groups.length];
    for (int cell = 0; cell < parts.length; cell++) {
      Deadline.check(cell);
      parts[cell] = numbering.of((long) groups[cell] * choices + choice[cell]);
      choiceOfPart[parts[cell]] = choice[cell];
    }
    this.choices = choices;
    byChoice = new CellBuckets(numbering.size(), choices, part -> choiceOfPart[part]);
    count = IntStream.range(0, choices).map(byChoice::size).max().orElse(0);
  }

  /** The dimensions that must equal one secret for a cell to match. */
  static List<Coded> chosen(Condition condition, List<Coded> dimensions) {
    return condition.parts().stream()
        .filter(Condition.Compare.class::isInstance)
        .flatMap(Condition::atoms)
        .filter(atom -> atom.comparison() == Comparison.IN && atom.length() == 1)
        .map(Atom::dimension)
        .distinct()
        .map(dimensions::get)
        .toList();
  }

  /** {@code groups} has each cell's group. */
  static SharedResults of(int[] groups, List<Coded> chosen) {
    int[] choice = new int[groups.length];
    int choices = 1;
    for (Coded dimension : chosen) {
      IntUnaryOperator codes = dimension.codeNumbers();
      Numbering refined = new Numbering();
      for (int cell = 0; cell < choice.length; cell++) {
        Deadline.check(cell);
        choice[cell] = refined.of((long) choice[cell] << Integer.SIZE | codes.applyAsInt(cell));
      }
      choices = refined.size();
    }
    return new SharedResults(groups, choice, choices);
  }

  /** The results that are needed. */
  int count() {
    return count;
  }

  /** Each cell's part. A result adds up the cells of one part at most. */
  int[] parts() {
    return parts;
  }

  int partCount() {
    return byChoice.inOrder().length;
  }

  /**
   * Each cell's result. A choice takes its results at random, so they say nothing of its groups.
   */
  int[] results(SecureRandom random) {
    int[] ofPart = new int[partCount()];
    int[] results = IntStream.range(0, count).toArray();
    Shuffles shuffles = new Shuffles(random);
    for (int choice = 0; choice < choices; choice++) {
      int[] own = byChoice.cells(choice);
      shuffles.shuffle(results, own.length);
      for (int i = 0; i < own.length; i++) {
        ofPart[own[i]] = results[i];
      }
    }
    return Arrays.stream(parts).map(part -> ofPart[part]).toArray();
  }
}
