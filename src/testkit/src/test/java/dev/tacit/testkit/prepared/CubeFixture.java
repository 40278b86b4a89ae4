package dev.tacit.testkit.prepared;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import dev.tacit.files.FileOptions;
import dev.tacit.protocol.table.LoadMode;
import dev.tacit.reference.PlainDatabase;
import dev.tacit.sdk.QueryResult;
import dev.tacit.sql.algebra.SqlWriter;
import dev.tacit.testkit.Answers;
import dev.tacit.testkit.InterpretedStore;
import dev.tacit.testkit.RandomForm;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Interpreted tables without planes, of which no query may read a column, and their copy in DuckDB.
 */
final class CubeFixture implements AutoCloseable {
  final InterpretedStore store;
  final PlainDatabase reference = Answers.reference();
  private final Path directory;

  CubeFixture(InterpretedStore store, Path directory) {
    this.store = store;
    this.directory = directory;
  }

  /** Its columns are set apart by semicolons, and a query of DuckDB's gives its rows. */
  void table(String name, String columns, String rows) throws SQLException {
    store.change(
        "CREATE TABLE %s (%s ROLES ()) WITH (%s)"
            .formatted(
                name,
                columns.replace(";", " ROLES (),"),
                store.ring().forWords() ? "layout = word" : "depth = " + store.depth));
    reference.execute("CREATE TABLE %s (%s)".formatted(name, columns.replace(';', ',')));
    reference.execute("INSERT INTO " + name + " " + rows);
    Path file = directory.resolve(name + ".parquet");
    reference.execute("COPY " + name + " TO " + SqlWriter.quote(file.toString()));
    store.load(name, file, FileOptions.DEFAULT, LoadMode.APPEND, Map.of());
  }

  void sales(int rows) throws SQLException {
    table(
        "sales",
        "id BIGINT PRIMARY KEY; shop BIGINT; city VARCHAR; sold DATE; amount DECIMAL(9,2)",
        "SELECT i, i * i % 11, ['Oslo', 'Lima', 'Pune'][i % 3 + 1], DATE '2024-01-25' + (i * 7 %"
            + " 10)::INT, i * 37 % 1000 / 4.0 - 50 FROM range("
            + rows
            + ") r(i)");
    table(
        "shops",
        "id BIGINT PRIMARY KEY; kind VARCHAR",
        "SELECT i, 'k' || i % 3 FROM range(11) r(i)");
  }

  /** Checks the answer, and returns its paths. */
  List<String> check(String sql) throws SQLException {
    QueryResult answer = assertDoesNotThrow(() -> store.query(sql), sql);
    Answers.check(reference, RandomForm.forReference(sql), answer);
    return answer.stats().paths();
  }

  void checkOnCubes(String sql) throws SQLException {
    assertThat(check(sql)).as(sql).containsOnly("cube");
  }

  void prepare(String... queries) {
    assertThat(store.prepare(queries)).isEmpty();
  }

  void change(String sql) throws SQLException {
    assertThat(store.change(sql)).as(sql).isEqualTo(reference.update(sql));
  }

  /** What the service sees of some work. */
  List<String> requests(Runnable work) {
    List<String> requests = new ArrayList<>();
    store.onRequest = requests::add;
    work.run();
    store.onRequest = request -> {};
    return requests;
  }

  @Override
  public void close() throws SQLException {
    reference.close();
  }
}
