package dev.tacit.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tacit.protocol.circuit.Circuit;
import dev.tacit.protocol.circuit.Node;
import dev.tacit.protocol.encrypted.ScanRequest;
import dev.tacit.protocol.plan.Round;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * The templates and circuit costs of some queries, as a file in this module's golden folder has
 * them. With {@code -Dtacit.record=true} the file is written instead, and its diff is the review.
 */
public final class Golden {
  private final Path file;
  private final StringBuilder found = new StringBuilder();

  public Golden(String name) {
    file = Path.of(System.getProperty("tacit.root"), "src/testkit/golden", name + ".txt");
  }

  /** The file as a script, if it is its own input. */
  public List<SqlScript> cases() throws IOException {
    return SqlScript.parse(Files.readString(file).strip());
  }

  /** Notes what the service planned for its last query. */
  public void add(String query, InterpretedService service) {
    add(
        query,
        Stream.concat(
            service.templates.stream().map(template -> "  " + template),
            service.planned.stream().flatMap(plan -> plan.rounds().stream()).map(Golden::line)));
  }

  public void add(String query, List<ScanRequest> scans) {
    add(
        query,
        Stream.concat(
            scans.stream().map(scan -> "  " + scan.template()).distinct(),
            scans.stream().map(Golden::line)));
  }

  public void add(String query, Stream<String> lines) {
    found.append(query).append('\n');
    lines.forEach(line -> found.append(line).append('\n'));
    found.append('\n');
  }

  private static String line(Round round) {
    return String.format(
        Locale.ROOT,
        "  %s on %s: depth %d, %d inputs, %d outputs, %.3g s",
        round.strategy(),
        round.ring(),
        round.depth(),
        round.inputs().size(),
        round.outputsAt(0),
        round.cpuSeconds());
  }

  public static String line(ScanRequest scan) {
    Circuit circuit = scan.circuit();
    return "  scan of %s: depth %d, %d nodes, %d planes, %d inputs, %d outputs"
        .formatted(
            scan.table(),
            circuit.nodes().stream().mapToInt(Node::level).max().orElseThrow(),
            circuit.nodes().size(),
            scan.planes().size(),
            circuit.inputs().size(),
            circuit.outputs().size());
  }

  public void check() throws IOException {
    if (Boolean.getBoolean("tacit.record")) {
      Files.writeString(file, found);
    }
    assertThat(file)
        .as("the plans; record them with -Dtacit.record=true")
        .hasContent(found.toString());
  }
}
