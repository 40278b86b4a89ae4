package dev.tacit.distribution.query;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tacit.circuit.Costs;
import dev.tacit.distribution.harness.LiveService;
import dev.tacit.distribution.harness.Loads;
import dev.tacit.protocol.circuit.Circuit;
import dev.tacit.protocol.circuit.Node;
import dev.tacit.protocol.circuit.Op;
import dev.tacit.protocol.encrypted.ScanRequest;
import dev.tacit.protocol.encrypted.TableRings;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.LoadMode;
import dev.tacit.protocol.table.Role;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.reference.PlainDatabase;
import dev.tacit.reference.Tpch;
import dev.tacit.sdk.LoadOptions;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.http.Api;
import dev.tacit.sdk.http.HttpStore;
import dev.tacit.sdk.key.KeyDirectory;
import dev.tacit.sdk.key.Protection;
import dev.tacit.sdk.key.TableKeyring;
import dev.tacit.sdk.trust.TrustRecords;
import dev.tacit.sdk.vault.Store;
import dev.tacit.sdk.vault.TableKey;
import dev.tacit.sdk.vault.TableSource;
import dev.tacit.sdk.vault.Vault;
import dev.tacit.service.config.Capacities;
import dev.tacit.service.config.ServiceSettings;
import dev.tacit.testkit.Answers;
import dev.tacit.testkit.RandomQuery;
import dev.tacit.testkit.RandomTable;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Encrypted tables over HTTP and JNI at 128-bit security, against DuckDB. */
class RealScanTest {
  private static final int N = 1 << 14;

  @TempDir static Path directory;

  @AutoClose private static LiveService live;
  @AutoClose private static PlainDatabase reference;

  @BeforeAll
  static void start() throws IOException {
    live = LiveService.withoutReads(directory);
    reference = Answers.reference();
  }

  private static void load(String table, String query, LoadOptions options) throws SQLException {
    Path file = Answers.table(reference, directory, table, query);
    live.client.loadEncrypted(table, file, options.mode(LoadMode.REPLACE));
  }

  private static void check(String sql) throws SQLException {
    Answers.check(reference, sql, live.client.query(sql));
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, N - 1, N, N + 1})
  void everyRowCountsAtTheBordersOfAChunk(int rows) throws SQLException {
    load(
        "edge",
        "SELECT i AS id, i % 3 AS kind, NULL::BIGINT AS nothing, 9223372036854775807 - i * i AS big"
            + " FROM range("
            + rows
            + ") r(i)",
        LoadOptions.DEFAULT
            .role(Role.FILTER, List.of("id", "kind", "nothing"))
            .role(Role.SUM, List.of("nothing", "big")));
    check(
        "SELECT COUNT(*), COUNT(nothing), SUM(nothing), SUM(big), MAX(id), MIN(nothing) FROM edge");
    check(
        "SELECT kind, nothing, COUNT(*), SUM(big) FROM edge WHERE id < 5 OR id >= "
            + (N - 2)
            + " OR nothing = 1 GROUP BY 1, 2 ORDER BY 1");
  }

  @Test
  void randomQueriesAgreeWithAPlainDatabase() throws Exception {
    Random random = new Random(Long.getLong("tacit.seed", 1));
    LoadOptions typed = LoadOptions.DEFAULT;
    for (RandomTable.Field field : RandomTable.FIELDS) {
      typed = typed.type(field.name(), field.type());
    }
    RandomTable facts = new RandomTable("f", 300, random);
    for (RandomTable table : List.of(facts, new RandomTable("d", 6, random))) {
      table.copyTo(reference);
      Path file = table.write(directory);
      live.client.loadEncrypted(table.name, file, Loads.everyRole(file, typed));
    }
    for (int answered = 0, drawn = 0;
        answered < 8 * Integer.getInteger("tacit.rounds", 1);
        drawn++) {
      assertThat(drawn).isLessThan(10 * answered + 20);
      String sql = new RandomQuery(random, facts, 3, RandomQuery.ENCRYPTED).sql(random.nextInt(3));
      if (quick(sql)) {
        check(sql);
        answered++;
      }
    }
  }

  /** The interpreted tests cover the queries that are too deep or too slow for this one. */
  private static boolean quick(String sql) {
    try {
      // By the planner's own prices, so that every machine runs the same queries.
      double secondsPerPrice = Capacities.of(ServiceSettings.local(Path.of(""))).secondsPerPrice();
      return live.client.explain(sql).steps().stream()
              .flatMap(step -> step.rounds().stream())
              .mapToDouble(
                  round -> {
                    double around =
                        Math.min(
                            round.cpuSeconds(),
                            Costs.exchange(round.requestBytes() + round.replyBytes()));
                    return around
                        + (round.cpuSeconds() - around)
                            / (round.moduli() == 0 ? 1 : secondsPerPrice);
                  })
              .sum()
          < 4;
    } catch (TacitException e) {
      assertThat(e.code()).as(sql).isEqualTo(ErrorCode.LIMIT_EXCEEDED);
      return false;
    }
  }

  @Test
  void tpchQueriesEqualDuckDb() throws Exception {
    Path file = Tpch.generate("lineitem", 0.005, directory);
    Tpch.load("lineitem", file, reference);
    live.client.loadEncrypted("lineitem", file, Tpch.ENCRYPTED_LINEITEM);
    Map<String, String> queries = Tpch.queries(new Random(3));
    check(queries.get("Q1"));
    check(queries.get("Q6"));
  }

  @Test
  void twoTablesJoinOnATextKey() throws SQLException {
    load(
        "shops",
        "SELECT '0' || i AS code, 'region ' || i % 3 AS region, i * 1000003 AS area FROM range(12)"
            + " r(i)",
        Loads.roles("code,region,area", "area"));
    load(
        "orders",
        "SELECT CASE WHEN i % 50 > 0 THEN '0' || (i * 7 % 14 + i % 2) END AS code, (i * 37 %"
            + " 1000)::DECIMAL(9,2) * 0.01 AS total FROM range("
            + (N + 99)
            + ") r(i)",
        Loads.roles("code,total", "total"));
    check(
        "SELECT s.region, COUNT(*), SUM(o.total), SUM(o.total * s.area) FROM orders o JOIN shops s"
            + " ON o.code = s.code WHERE o.total > 2.5 AND s.area < 9000000 GROUP BY 1 ORDER BY 1");
  }

  /** The planner needs over 256 chunks to make two blocks, so this asks for them by hand. */
  @Test
  void eachBlockOfChunksHasItsOwnReply() throws SQLException {
    load("blocks", "SELECT 1 AS x FROM range(" + (5 * N + 7) + ")", LoadOptions.DEFAULT.depth(1));
    TableInfo table =
        live.client.tables().stream()
            .filter(found -> found.name().equals("blocks"))
            .findFirst()
            .orElseThrow();
    try (TableKeyring keys = new TableKeyring(new KeyDirectory(live.home(), Protection.NONE))) {
      Vault vault =
          new Vault(
              new HttpStore(new Api(live.service.uri(), live.token), null),
              keys,
              new TrustRecords.Volatile());
      try (TableSource.OpenTables opened = vault.open(List.of(table), new Activity())) {
        Store.Reader reader = opened.reader().get();
        TableKey key = opened.get(table.name()).key;
        Circuit count =
            new Circuit(
                Circuit.VERSION,
                TableRings.modulus(key.ring()),
                1,
                List.of(
                    new Node(Op.PLANE, 1, List.of(), List.of(), 0, 0),
                    new Node(Op.ACCUMULATE, 1, List.of(0, 0), List.of(), 0, 0)),
                List.of(),
                List.of(new Circuit.Port(1, 1)));
        List<byte[]> replies =
            reader.scan(
                key,
                new ScanRequest(
                    ScanRequest.VERSION,
                    "",
                    "blocks",
                    count,
                    List.of(new ScanRequest.Plane(1, 0)),
                    5),
                List.of());
        assertThat(key.decryptSums(new int[] {1, 1}, replies))
            .containsExactly(new long[] {5L * N}, new long[] {7});
      }
    }
  }

  @Test
  void manyGroupsShareTheirTotals() throws SQLException {
    load(
        "many",
        "SELECT i % 100 AS k, i * 37 % 251 AS x FROM range(" + (N + 99) + ") r(i)",
        Loads.roles("k,x", "x"));
    check("SELECT k, COUNT(*), SUM(x) FROM many WHERE x > 9 GROUP BY k ORDER BY k");
  }
}
