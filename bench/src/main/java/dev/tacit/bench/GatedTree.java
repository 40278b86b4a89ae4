package dev.tacit.bench;

import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.circuit.Ring;
import dev.tacit.reference.Ties;
import dev.tacit.sdk.Explanation;
import dev.tacit.sdk.Models;
import dev.tacit.sdk.TacitClient;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/** A decision tree over the count of each group of an encrypted table, decided on the server. */
final class GatedTree {
  private static final int DEPTH = 5;
  private static final List<String> LABELS = List.of("low", "mid", "high");
  private static final String QUERY =
      "SELECT l_shipmode, l_shipinstruct, %s FROM lineitem WHERE l_discount >= 0.0%d GROUP BY 1, 2"
          + " ORDER BY 1, 2";

  private final PreparedTpch tables;
  private final Random random;

  /** A node as PMML, and as the SQL that evaluates it. */
  private record Node(String pmml, String sql) {}

  GatedTree(PreparedTpch tables, Random random) {
    this.tables = tables;
    this.random = random;
  }

  void run(Report report) throws IOException, SQLException, InterruptedException {
    List<@Nullable Object> counts =
        tables
            .plain
            .query(
                "SELECT MAX(n) FROM (SELECT COUNT(*) AS n FROM lineitem GROUP BY l_shipmode,"
                    + " l_shipinstruct)")
            .get(0);
    Node tree = node("<True/>", DEPTH, 0, ((Number) requireNonNull(counts.get(0))).intValue());
    Models.open(tables.directory.resolve("owner"))
        .importPmml(
            "m",
            Files.writeString(
                tables.directory.resolve("tree.pmml"),
                """
                <PMML xmlns="http://www.dmg.org/PMML-4_4" version="4.4"><Header/><DataDictionary>
                <DataField name="y" optype="categorical" dataType="string"/><DataField name="n" optype="continuous" dataType="double"/>
                </DataDictionary><TreeModel functionName="classification"><MiningSchema>
                <MiningField name="y" usageType="target"/><MiningField name="n"/></MiningSchema>%s</TreeModel></PMML>
                """
                    .formatted(tree.pmml)));
    String call = "PREDICT(m, COUNT(*))";
    TacitClient gated = tables.owner.withMaxRead(0).withGate(true);
    long start = System.nanoTime();
    Explanation.Round round =
        gated.prepare(QUERY.formatted(call, 1)).steps().get(0).rounds().get(0);
    double prepareSeconds = (System.nanoTime() - start) / 1e9;
    Attempt attempt =
        Attempt.of(
            "The tree",
            tables.service,
            () -> gated.queryAsync(QUERY.formatted(call, 4)),
            answer -> Ties.matches(tables.plain, QUERY.formatted(tree.sql, 4), answer));
    report.add(
        String.format(
            Locale.ROOT,
            "A tree of depth %d over the counts of 28 groups: %s, prepared in %.0f s. It ran at"
                + " depth %d in %.1f s, with %.1f MB sent and %.2f MB received.",
            DEPTH,
            round.strategy(),
            prepareSeconds,
            round.depth(),
            attempt.seconds(),
            attempt.stats().bytesSent() / 1e6,
            attempt.stats().bytesReceived() / 1e6));
    report.targets().atLeast("The tree's labels are exact", attempt.exact() ? 1 : 0, 1, "");
    report.targets().atMost("Its rounds", attempt.stats().rounds(), 1, "");
    // One ciphertext has room for the verdicts alone.
    report
        .targets()
        .atMost(
            "Ciphertexts in its reply",
            (double) round.replyBytes() / Ring.WORDS.replyBytes(),
            1,
            "");
  }

  /** Each test halves the counts that come to it, about. */
  private Node node(String predicate, int depth, int low, int high) {
    String label = LABELS.get(random.nextInt(LABELS.size()));
    String open = "<Node score=\"" + label + "\">" + predicate;
    if (depth == 0) {
      return new Node(open + "</Node>", "'" + label + "'");
    }
    int threshold = (low + high) / 2 + random.nextInt(3) - 1;
    Node below =
        node(
            "<SimplePredicate field=\"n\" operator=\"lessThan\" value=\"" + threshold + "\"/>",
            depth - 1,
            low,
            threshold);
    Node above = node("<True/>", depth - 1, threshold, high);
    return new Node(
        open + below.pmml + above.pmml + "</Node>",
        "CASE WHEN COUNT(*) < " + threshold + " THEN " + below.sql + " ELSE " + above.sql + " END");
  }
}
