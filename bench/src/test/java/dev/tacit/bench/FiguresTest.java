package dev.tacit.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tacit.sdk.QueryResult;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class FiguresTest {
  private static Series.Run run(double seconds, double serviceCpu, long sent) {
    return new Series.Run(
        "",
        seconds,
        serviceCpu,
        0.5,
        0.1,
        new QueryResult.Stats(seconds, 2, sent, 250_000, List.of(), 0, false, List.of(), null));
  }

  /** Its repeats have a median wall time of 2 s, and a mean CPU of 4 s. */
  private static Measured query(String name, double estimate) {
    List<Series.Run> repeats =
        List.of(run(9, 7.5, 1_000_000), run(1, 1.5, 1_000_000), run(2, 1.5, 1_000_000));
    return new Measured(
        name, new Series(run(30, 49.5, 6_000_000), 40, repeats, estimate), 700_000_000);
  }

  private static String[] cells(Table<Measured> table) {
    return table.toString().lines().toList().get(2).split(" +", -1);
  }

  private static String verdict(Measured... rows) {
    List<String> lines = new ArrayList<>();
    Figures.checkEstimates(List.of(rows), new Targets(lines::add));
    return String.join("\n", lines).replaceAll(" +", " ");
  }

  @Test
  void coldAndSeenFiguresStandApart() {
    List<Measured> rows = List.of(query("Q1", 3));
    assertThat(cells(Figures.cold("Cold", rows)))
        .containsExactly("Q1", "30,000", "50,000", "500", "2", "6.00", "0.25", "5.00", "700");
    assertThat(cells(Figures.seenBesideDuckDb("Seen", rows)))
        .containsExactly(
            "Q1", "40", "3", "2,000.0", "4,000", "3,000", "0.75", "2", "1.00", "0.25", "700",
            "100.0", "20.00");
  }

  @Test
  void anEstimateMayBeNeitherTooHighNorTooLow() {
    assertThat(verdict(query("Q1", 8), query("Q4", 2))).endsWith("2.00 x target <= 2 met");
    assertThat(verdict(query("Q1", 7), query("Q4", 1))).endsWith("Q4 4.00 x target <= 2 MISSED");
    assertThat(verdict(query("Q1", 12), query("Q4", 3))).endsWith("Q1 3.00 x target <= 2 MISSED");
  }
}
