package dev.tacit.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportTest {
  private final Report report = new Report();
  private final ByteArrayOutputStream printed = new ByteArrayOutputStream();
  @TempDir private Path charts;

  private int print() {
    return report.print(new PrintStream(printed, true, UTF_8), charts);
  }

  @Test
  void aTargetIsMetAtItsBorder() {
    report.targets().atMost("Time", 1, 1, "x");
    report.targets().atLeast("Speed", 3.5, 3.5, "x");
    assertThat(print()).isZero();
    assertThat(printed.toString(UTF_8)).contains("<= 1  met", ">= 3.5  met");
  }

  @Test
  void aMissOutlastsLaterTargets() {
    report.targets().atLeast("Speed", 3.49, 3.5, "x");
    report.targets().atMost("Time", 0.5, 1, "x");
    assertThat(print()).isOne();
    assertThat(printed.toString(UTF_8)).containsOnlyOnce("MISSED");
  }

  @Test
  void aFigureThatIsNoNumberMisses() {
    report.targets().atMost("Time", Double.NaN, 1, "x");
    assertThat(print()).isOne();
  }

  @Test
  void aFailureKeepsTheOtherFiguresAndFailsTheRun() {
    report.attempt("First", () -> report.add("before"));
    report.attempt(
        "Second",
        () -> {
          throw new IOException("no disk");
        });
    report.attempt("Third", () -> report.add("after"));
    assertThat(print()).isOne();
    assertThat(printed.toString(UTF_8))
        .containsSubsequence("before", "after", "Second FAILED", "no disk");
  }

  @Test
  void textIsSetLeftAndNumbersRight() {
    Table<Double> table =
        new Table<>("Title", List.of(1234.56, 7.0))
            .text("Size", value -> value > 10 ? "greater" : "less")
            .number("ms", 1, value -> value)
            .text("Remark", value -> "");
    assertThat(table.toString().lines())
        .containsExactly(
            "Title", "Size          ms  Remark", "greater  1,234.6", "less         7.0");
  }

  @Test
  void aChartLabelsItsBarsAndLeavesZerosOut() {
    report.add(
        new Chart("times", "A & B", "ms")
            .bar("Q1", "Tacit", 0.12345)
            .bar("Q1", "Other", 98765)
            .bar("Q4", "Tacit", 0));
    report.add(new Chart("empty", "Nothing", "ms").bar("Q1", "Tacit", 0));
    assertThat(print()).isZero();
    assertThat(charts.resolve("times.svg"))
        .content(UTF_8)
        .contains("<svg", "A &amp; B", ">Q1<", ">Other<", ">0.123<", ">98,800<")
        .doesNotContain(">Q4<");
    assertThat(charts.resolve("empty.svg")).doesNotExist();
  }
}
