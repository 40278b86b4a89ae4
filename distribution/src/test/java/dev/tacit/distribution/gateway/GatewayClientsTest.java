package dev.tacit.distribution.gateway;

import static dev.tacit.distribution.harness.LiveGateway.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tacit.distribution.harness.LiveGateway;
import dev.tacit.protocol.admin.AccessRole;
import dev.tacit.protocol.admin.Grant;
import dev.tacit.sdk.Row;
import dev.tacit.sdk.TacitClient;
import dev.tacit.testkit.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Real drivers and frameworks on the gateway, with their default settings. */
class GatewayClientsTest {
  @TempDir static Path directory;
  @AutoClose private static LiveGateway team;

  @BeforeAll
  static void start() throws IOException {
    team = new LiveGateway(directory);
    team.live.load(
        "many",
        IntStream.range(0, 1500)
            .mapToObj(i -> i + ",w" + i % 7)
            .collect(Collectors.joining("\n", "n,word\n", "\n")));
  }

  private static String python(String script) throws Exception {
    return Programs.run(
        team.libpq("analyst", team.writer), Programs.python(), "-W", "ignore", "-c", script);
  }

  @Test
  void asyncpgPoolsCopiesAndReadsThroughACursor() throws Exception {
    assertThat(
            python(
                """
                import asyncio, asyncpg, datetime as dt
                async def main():
                    async with asyncpg.create_pool(min_size=1, max_size=1) as pool:
                        await pool.execute("CREATE TABLE people (nick VARCHAR, born DATE)")
                        await pool.executemany("INSERT INTO people VALUES ($1, $2)", [("a", dt.date(1984, 3, 1))])
                        print(await pool.copy_records_to_table("people", records=[("b", None), ("c", None)]))
                        async with pool.acquire() as db, db.transaction(isolation="read_committed"):
                            query = "SELECT * FROM people WHERE nick = ANY($1) ORDER BY 1"
                            print([tuple(row) async for row in db.cursor(query, ["a", "c"], prefetch=1)])
                        print(await pool.fetchval("SELECT current_schemas(true)"))
                asyncio.run(main())
                """))
        .isEqualTo(
            "COPY 2\n[('a', datetime.date(1984, 3, 1)), ('c', None)]\n['pg_catalog', 'public']\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"psycopg2", "psycopg"})
  void sqlAlchemyAndPandasWriteAndRead(String driver) throws Exception {
    assertThat(
            python(
                """
                import DRIVER, pandas as pd, sqlalchemy as sa
                from sqlalchemy import orm
                class Base(orm.DeclarativeBase): pass
                class Pet(Base):
                    __tablename__ = "pets"
                    id = sa.Column(sa.Integer, primary_key=True)
                    name = sa.Column(sa.String(20))
                engine = sa.create_engine("postgresql+DRIVER://")
                Base.metadata.create_all(engine)
                with orm.Session(engine) as session:
                    session.add(Pet(name="rex"))
                    session.commit()
                    print(session.get(Pet, 1).name)
                Base.metadata.drop_all(engine)
                frame = pd.DataFrame({"a": [1, 2], "b": ["x", "y"], "c": [0.5, 1.25]})
                for _ in range(2):
                    frame.to_sql("frame", engine, if_exists="replace")
                print(pd.read_sql_table("frame", engine).sort_values("a")[["a", "b", "c"]].values.tolist())
                with DRIVER.connect("") as db:
                    named = db.cursor("Pages")
                    named.execute("SELECT n FROM many WHERE n < %s ORDER BY n", [5])
                    print(named.fetchmany(2), list(named))
                """
                    .replace("DRIVER", driver)))
        .isEqualTo("rex\n[[1, 'x', 0.5], [2, 'y', 1.25]]\n[(0,), (1,)] [(2,), (3,), (4,)]\n");
  }

  @Test
  void polarsReadsAWholeTableAndWritesOne() throws Exception {
    assertThat(
            python(
                """
                import os, urllib.parse, polars as pl
                uri = "postgresql://analyst:{}@127.0.0.1:{}/tacit".format(
                    urllib.parse.quote(os.environ["PGPASSWORD"], safe=""), os.environ["PGPORT"])
                pl.DataFrame({"a": [1, 2], "b": ["x", None]}).write_database("arrows", uri, engine="adbc")
                for engine in "connectorx", "adbc":
                    print(pl.read_database_uri("SELECT * FROM many", uri, engine=engine)["n"].sum(),
                          pl.read_database_uri("SELECT * FROM arrows", uri, engine=engine).sort("a").rows())
                """))
        .isEqualTo("1124250 [(1, 'x'), (2, None)]\n".repeat(2));
  }

  @Test
  void nodePostgresPoolsBindsAndRollsBack() throws Exception {
    Map<String, String> variables = new HashMap<>(team.libpq("analyst", team.writer));
    variables.put(
        "NODE_PATH",
        Programs.require("eslint").toRealPath().resolve("../../..").normalize().toString());
    variables.put("TZ", "America/Lima");
    assertThat(
            Programs.run(
                variables,
                Programs.require("node"),
                "-e",
                """
                        const pool = new (require("pg").Pool)();
                        (async () => {
                          await pool.query("CREATE TABLE visits (id SERIAL PRIMARY KEY, seen TIMESTAMPTZ, paid NUMERIC(6,2), fine BOOLEAN)");
                          const add = "INSERT INTO visits (seen, paid, fine) VALUES ($1, $2, $3) RETURNING id";
                          const { rows } = await pool.query(add, [new Date("2024-03-01T10:00:00.5Z"), 12.5, true]);
                          const client = await pool.connect();
                          await client.query("BEGIN");
                          await client.query(add, [null, 1, false]);
                          await client.query("ROLLBACK");
                          client.release();
                          for (const list of ["$1", "$1::int[]", "CAST($1 AS BIGINT[])"]) {
                            const found = await pool.query(`SELECT * FROM visits WHERE id = ANY(${list})`, [[rows[0].id, 2]]);
                            console.log(JSON.stringify(found.rows));
                          }
                          await pool.query("DROP SEQUENCE IF EXISTS ids").catch((refusal) => console.log(refusal.code, /IDENTITY/.test(refusal.message)));
                await pool.end();
                        })();
                """))
        .isEqualTo(
            "[{\"id\":1,\"seen\":\"2024-03-01T10:00:00.500Z\",\"paid\":\"12.50\",\"fine\":true}]\n"
                    .repeat(3)
                + "0A000 true\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"postgresql", "tacit"})
  void applicationsThatStartTogetherMigrateOnce(String driver, @TempDir Path scripts)
      throws Exception {
    Files.writeString(
        scripts.resolve("V1__start.sql"),
        "CREATE TABLE by_%s (id BIGINT, word TEXT); -- one; two\nINSERT INTO by_%<s VALUES (1, 'a;b');"
            .formatted(driver));
    boolean own = driver.equals("tacit");
    Supplier<Flyway> flyway =
        () ->
            Flyway.configure()
                .dataSource(
                    own
                        ? "jdbc:tacit:" + team.live.service.uri() + "?home=" + team.live.home()
                        : "jdbc:postgresql://127.0.0.1:" + team.postgresPort() + "/tacit",
                    "analyst",
                    own ? team.live.token : team.writer)
                .table("history_" + driver)
                .baselineOnMigrate(true)
                .baselineVersion("0")
                .locations("filesystem:" + scripts)
                .load();
    flyway.get().baseline();
    CompletableFuture<Integer> other =
        CompletableFuture.supplyAsync(
            () -> flyway.get().migrate().migrationsExecuted, work -> new Thread(work).start());
    assertThat(flyway.get().migrate().migrationsExecuted + other.get()).isOne();

    Files.writeString(
        scripts.resolve("V2__fail.sql"),
        "DELETE FROM by_%s; SELECT nothing FROM by_%<s;".formatted(driver));
    assertThatThrownBy(() -> flyway.get().migrate()).hasMessageContaining("nothing");
    assertThat(flyway.get().info().pending()).hasSize(1);
    assertThat(team.live.client.query("SELECT word FROM by_" + driver).rows())
        .extracting(Row::values)
        .containsExactly(List.of("a;b"));
  }

  @Test
  void theRestApiKeepsToItsDescription(@TempDir Path scratch) throws Exception {
    Files.writeString(
        scratch.resolve("schemathesis.toml"),
        """
        [[operations]]
        include-operation-id = ["exportTable"]
        parameters = { "path.name" = "sales" }
        """);
    assertThat(
            Programs.run(
                Map.of(),
                "sh",
                "-c",
                "cd \"$0\" && exec \"$@\"",
                scratch,
                Programs.require("schemathesis"),
                "run",
                team.gateway.uri() + "/v1/openapi",
                "--header=Authorization: Bearer " + team.writer,
                "--phases=examples,fuzzing",
                "--max-examples=4",
                "--seed=1",
                "--no-color",
                "--checks=not_a_server_error,content_type_conformance,response_schema_conformance"))
        .contains("Tested: 15");
  }

  @Test
  void psqlListsEverythingAndCopies() throws Exception {
    List<Object> command =
        new ArrayList<>(
            List.of(
                Programs.require("psql"),
                "-XAt",
                "--set=ON_ERROR_STOP=1",
                "--command=\\copy (SELECT city FROM sales) TO STDOUT CSV"));
    Stream.of("d+ sales", "dt+", "l", "dn", "dv", "dm", "di", "du", "df", "dp")
        .forEach(listing -> command.add("--command=\\" + listing));
    assertThat(Programs.run(team.libpq("reader", team.reader), command.toArray()))
        .contains("Lima\n", "tacit|reader|UTF8", "public|sales|table|reader|permanent|public");
  }

  @Test
  void onlyAQueryThatHidesNothingPassesTheRowCap() throws SQLException {
    try (Connection connection = team.connect("reader", team.reader, "");
        Statement statement = connection.createStatement()) {
      assertThat(rows(statement.executeQuery("SELECT * FROM many"))).hasSize(1500);
      assertThat(rows(statement.executeQuery("SELECT * FROM many WHERE n IS NOT NULL ORDER BY 1")))
          .hasSize(1500);
      assertThatThrownBy(
              () ->
                  statement.executeQuery(
                      "SELECT * FROM many WHERE n < EXTRACT(YEAR FROM CURRENT_DATE)"))
          .hasMessageContaining("SET tacit.stream = on");
      assertThatThrownBy(() -> statement.executeQuery("SELECT * FROM many WHERE n >= 0"))
          .hasMessageContaining("SET tacit.stream = on");
      assertThat(
              rows(statement.executeQuery("EXPLAIN SELECT COUNT(*) FROM many WHERE n > 7"))
                  .toString())
          .contains("LogicalAggregate");
      assertThat(
              rows(
                  statement.executeQuery(
                      "SELECT user, current_database(), has_table_privilege('many', 'INSERT')")))
          .containsExactly(List.of("reader", "tacit", "f"));
      Map.of(
              "EXPLAIN ANALYZE SELECT 1",
              "0A000",
              "LISTEN x",
              "0A000",
              "COPY many TO 'file'",
              "42501",
              "SELECT pg_advisory_lock(n) FROM many",
              "0A000",
              "SET search_path = other",
              "22023")
          .forEach(
              (sql, state) ->
                  assertThatThrownBy(() -> statement.execute(sql))
                      .as(sql)
                      .hasFieldOrPropertyWithValue("SQLState", state));
    }
  }

  @Test
  void aGrantedTableIsInItsOwnersSchema() throws Exception {
    String owner = team.live.token("acme", AccessRole.ADMIN);
    try (TacitClient provider = team.live.connect(owner)) {
      provider.loadPublic("pay", team.live.file("n\n4\n"));
    }
    team.live.admin(owner).grant("pay", "default", new Grant.Terms(true, null));
    try (Connection connection = team.connect("reader", team.reader, "")) {
      assertThat(rows(connection.getMetaData().getTables(null, "acme", null, null)))
          .extracting(row -> row.get(2))
          .containsExactly("pay");
      assertThat(rows(connection.createStatement().executeQuery("SELECT n FROM \"acme\".\"pay\"")))
          .containsExactly(List.of("4"));
    }
  }
}
