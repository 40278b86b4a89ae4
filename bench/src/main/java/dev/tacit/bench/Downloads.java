package dev.tacit.bench;

import dev.tacit.planner.scan.PathOptions;
import dev.tacit.protocol.plan.AccessPath;
import dev.tacit.sdk.QueryResult;
import dev.tacit.sdk.Row;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.change.Maintenance;
import dev.tacit.sdk.http.Api;
import dev.tacit.sdk.http.HttpCubeService;
import dev.tacit.sdk.http.HttpStore;
import dev.tacit.sdk.key.KeyDirectory;
import dev.tacit.sdk.key.Keyring;
import dev.tacit.sdk.key.Protection;
import dev.tacit.sdk.key.TableKeyring;
import dev.tacit.sdk.key.TrustDirectory;
import dev.tacit.sdk.query.Answer;
import dev.tacit.sdk.query.QueryRunner;
import dev.tacit.sdk.scan.ScanRunner;
import dev.tacit.sdk.vault.Vault;
import dev.tacit.sql.optimizer.Optimizer;
import dev.tacit.sql.secret.DecisionTree;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * Sets queries beside their alternative: downloading and decrypting the columns that they name. No
 * option makes a client read where the server could answer, so this one is put together here.
 */
final class Downloads implements AutoCloseable {
  private static final List<Integer> MEGABITS = List.of(100, 1000);

  private final StorageRun run;
  private final Keyring keyring;
  private final TableKeyring tableKeys;
  private final QueryRunner reader;
  private final List<Pair> pairs = new ArrayList<>();

  private record Pair(Attempt chosen, Attempt download) {}

  Downloads(StorageRun run) throws IOException {
    Path home = run.scratch().resolve(StorageRun.USER);
    KeyDirectory keys = new KeyDirectory(home, Protection.NONE);
    Api api = run.service().api();
    this.run = run;
    this.keyring = new Keyring(keys);
    this.tableKeys = new TableKeyring(keys);
    Vault vault = new Vault(new HttpStore(api, keyring), tableKeys, TrustDirectory.in(home));
    this.reader =
        new QueryRunner(
            new HttpCubeService(api, keyring),
            new ScanRunner(vault, Optimizer.ALL_RULES, Maintenance::renew),
            Map.<String, DecisionTree>of()::get,
            vault.pins,
            vault.halts,
            Optimizer.ALL_RULES);
  }

  /** {@code chosen} is a run of the query with its template seen, as the download's will be. */
  void add(Attempt chosen, String sql, Attempt.Check check)
      throws SQLException, InterruptedException {
    reader.explain(sql, List.of(), PathOptions.READ_ONLY);
    Attempt download =
        Attempt.of(
            chosen.name() + " by download",
            run.service(),
            () -> CompletableFuture.supplyAsync(() -> read(sql)),
            check);
    if (!chosen.exact() || !download.exact()) {
      throw new IllegalStateException(chosen.name() + " was not exact on both paths");
    }
    pairs.add(new Pair(chosen, download));
  }

  private QueryResult read(String sql) {
    Activity activity = new Activity();
    Answer answer = reader.run(sql, List.of(), PathOptions.READ_ONLY, activity);
    List<QueryResult.Column> columns =
        answer.columns().stream()
            .map(
                column ->
                    new QueryResult.Column(
                        column.name(),
                        column.type().kind(),
                        column.type().declared(),
                        column.type().size()))
            .toList();
    return new QueryResult(
        columns,
        answer.rows().stream().map(values -> new Row(columns, values)).toList(),
        answer.limited(),
        new QueryResult.Stats(
            activity.seconds(),
            activity.rounds(),
            activity.bytesSent(),
            activity.bytesReceived(),
            activity.paths().stream().map(AccessPath::toString).toList(),
            activity.wholeColumnBytes(),
            false,
            List.of(),
            null));
  }

  void report(String table) {
    Table<Pair> figures =
        new Table<>(
                "Repeats on "
                    + table
                    + ", beside a download. A link's seconds are both sides' CPU plus the bytes"
                    + " over it.",
                pairs)
            .text("Query", pair -> pair.chosen.name())
            .text("Steps", pair -> pair.chosen.paths())
            .number("CPU s", 2, pair -> pair.chosen.cpu())
            .number("MB", 2, pair -> pair.chosen.megabytes())
            .number("Download's CPU s", 2, pair -> pair.download.cpu())
            .number("Download's MB", 2, pair -> pair.download.megabytes());
    for (int link : MEGABITS) {
      figures
          .number("s at " + link + " Mbit/s", 2, pair -> seconds(pair.chosen, link))
          .number("Download's", 2, pair -> seconds(pair.download, link));
    }
    run.report().add(figures);
  }

  private static double seconds(Attempt attempt, int megabits) {
    return attempt.cpu() + attempt.megabytes() * Byte.SIZE / megabits;
  }

  @Override
  public void close() {
    keyring.close();
    tableKeys.close();
  }
}
