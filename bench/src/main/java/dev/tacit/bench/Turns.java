package dev.tacit.bench;

import dev.tacit.bench.EncryptedLineitem.Load;
import dev.tacit.bench.EncryptedLineitem.Serving;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Services on copies of one table. They take turns at each text, so that a drift in the machine's
 * speed meets all alike.
 */
final class Turns implements AutoCloseable {
  private final EncryptedLineitem table;
  private final Load load;
  private final Path directory;
  private final List<SetUp> setUps = new ArrayList<>();

  private record SetUp(String name, Trials trials, Map<String, Series> queries) {}

  Turns(EncryptedLineitem table, Load load, Path directory) {
    this.table = table;
    this.load = load;
    this.directory = directory;
  }

  Trials add(String name, int threads, Map<String, String> variables) throws IOException {
    Trials trials = table.serveCopy(directory.resolve("copy" + setUps.size()), threads, variables);
    setUps.add(new SetUp(name, trials, new HashMap<>()));
    return trials;
  }

  /** The figures of each service, in the order that they were added. */
  List<Serving> run(int warmUps, int repeats) throws IOException, SQLException {
    for (String query : EncryptedLineitem.QUERIES) {
      List<List<Series.Run>> runs = new ArrayList<>();
      setUps.forEach(setUp -> runs.add(new ArrayList<>()));
      for (int turn = 0; turn < 1 + warmUps + repeats; turn++) {
        String text = table.text(query);
        for (int place = 0; place < setUps.size(); place++) {
          // What one leaves the JVMs to do must not always fall on the same other.
          int i = turn % 2 == 0 ? place : setUps.size() - 1 - place;
          Series.Run run = setUps.get(i).trials.run(text);
          System.err.printf(
              Locale.ROOT, "%s on %s: %.2f s%n", query, setUps.get(i).name, run.seconds());
          runs.get(i).add(run);
        }
      }
      for (int i = 0; i < setUps.size(); i++) {
        setUps.get(i).queries.put(query, setUps.get(i).trials.seriesOf(runs.get(i), warmUps));
      }
    }
    List<Serving> servings = new ArrayList<>();
    for (SetUp setUp : setUps) {
      servings.add(new Serving(load, setUp.queries, setUp.trials.service().peakBytes()));
    }
    return servings;
  }

  /** The median over the turns of a's time over b's. */
  static double ratio(Series a, Series b) {
    return Series.medianOf(
        IntStream.range(0, a.repeats().size())
            .mapToDouble(i -> a.repeats().get(i).seconds() / b.repeats().get(i).seconds()));
  }

  @Override
  public void close() {
    for (SetUp setUp : setUps) {
      setUp.trials.client().close();
      setUp.trials.service().close();
    }
  }
}
