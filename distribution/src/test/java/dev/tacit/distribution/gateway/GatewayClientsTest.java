package dev.tacit.distribution.gateway;

import static dev.tacit.distribution.harness.LiveGateway.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tacit.distribution.harness.LiveGateway;
import dev.tacit.protocol.admin.AccessRole;
import dev.tacit.protocol.admin.Grant;
import dev.tacit.sdk.TacitClient;
import dev.tacit.testkit.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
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
  void flywayMigratesOnce(@TempDir Path scripts) throws IOException {
    Files.writeString(
        scripts.resolve("V1__start.sql"),
        "CREATE TABLE migrated (id BIGINT PRIMARY KEY); INSERT INTO migrated VALUES (1);");
    Flyway flyway =
        Flyway.configure()
            .dataSource(
                "jdbc:postgresql://127.0.0.1:" + team.postgresPort() + "/tacit",
                "analyst",
                team.writer)
            .baselineOnMigrate(true)
            .baselineVersion("0")
            .locations("filesystem:" + scripts)
            .load();
    assertThat(flyway.migrate().migrationsExecuted).isEqualTo(1);
    assertThat(flyway.migrate().migrationsExecuted).isZero();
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
