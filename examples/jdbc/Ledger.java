import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/**
 * Fills an encrypted table and queries it, through JDBC alone. With a local `tacit serve`:
 *
 * <pre>java -cp tacit-jdbc-0.1.0-all.jar Ledger.java jdbc:tacit:</pre>
 */
public final class Ledger {
  private Ledger() {}

  public static void main(String[] args) throws SQLException {
    try (Connection connection = DriverManager.getConnection(args[0]);
        Statement statement = connection.createStatement()) {
      statement.execute("CREATE TABLE example_ledger (payee VARCHAR, amount DECIMAL(6,2))");
      try (PreparedStatement insert =
          connection.prepareStatement("INSERT INTO example_ledger VALUES (?, ?)")) {
        add(insert, "rent", "950.00");
        add(insert, "food", "12.35");
        add(insert, "food", "7.70");
        insert.executeBatch();
      }
      try (PreparedStatement query =
          connection.prepareStatement("SELECT SUM(amount) FROM example_ledger WHERE payee = ?")) {
        query.setString(1, "food");
        try (ResultSet result = query.executeQuery()) {
          result.next();
          System.out.println("food " + result.getBigDecimal(1));
        }
      }
      statement.execute("DROP TABLE example_ledger");
    }
  }

  private static void add(PreparedStatement insert, String payee, String amount)
      throws SQLException {
    insert.setString(1, payee);
    insert.setBigDecimal(2, new BigDecimal(amount));
    insert.addBatch();
  }
}
