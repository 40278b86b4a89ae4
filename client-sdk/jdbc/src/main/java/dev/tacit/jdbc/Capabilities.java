package dev.tacit.jdbc;

import com.google.common.reflect.AbstractInvocationHandler;
import com.google.common.reflect.Reflection;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.calcite.avatica.AvaticaConnection;
import org.apache.calcite.avatica.AvaticaDatabaseMetaData;
import org.apache.calcite.avatica.AvaticaSpecificDatabaseMetaData;
import org.jspecify.annotations.Nullable;

/** Avatica's DatabaseMetaData, less the claims that are not true of Tacit. */
final class Capabilities {
  /** The questions whose answer is no, and to which Avatica says yes or throws. */
  private static final Pattern NO =
      Pattern.compile(
          """
          supports(Convert | (Core|Extended)SQLGrammar | ANSI92.* | (Schemas|Catalogs)In.*
            | DifferentTableCorrelationNames | DataManipulationTransactionsOnly | StoredFunctionsUsingCallSyntax)
          | dataDefinitionCausesTransactionCommit | .*AreVisible | .*AreDetected | nullsAreSortedAtEnd
          """,
          Pattern.COMMENTS);

  /** The same, where the answer is yes. */
  private static final Pattern YES =
      Pattern.compile(
          "supports(Transactions|MultipleTransactions|Savepoints|DataDefinitionAndDataManipulationTransactions|GetGeneratedKeys|SelectForUpdate|AlterTableWith.*)");

  private Capabilities() {}

  static AvaticaSpecificDatabaseMetaData of(AvaticaConnection connection) {
    AvaticaDatabaseMetaData avatica =
        new AvaticaDatabaseMetaData(connection) {
          @Override
          public boolean isReadOnly() throws SQLException {
            return connection.isReadOnly();
          }

          @Override
          public int getDefaultTransactionIsolation() {
            return Connection.TRANSACTION_REPEATABLE_READ;
          }

          @Override
          public boolean supportsTransactionIsolationLevel(int level) {
            return level > Connection.TRANSACTION_NONE
                && level <= Connection.TRANSACTION_REPEATABLE_READ;
          }

          @Override
          public boolean nullsAreSortedHigh() {
            return true;
          }

          @Override
          public boolean supportsResultSetHoldability(int holdability) {
            return holdability == getResultSetHoldability();
          }
        };
    return Reflection.newProxy(
        AvaticaSpecificDatabaseMetaData.class,
        new AbstractInvocationHandler() {
          @Override
          protected @Nullable Object handleInvocation(
              Object proxy, Method method, @Nullable Object[] arguments) throws Throwable {
            try {
              if (NO.matcher(method.getName()).matches()) {
                return false;
              } else if (YES.matcher(method.getName()).matches()) {
                return true;
              }
              return method.invoke(avatica, arguments);
            } catch (InvocationTargetException e) {
              throw Objects.requireNonNull(e.getCause());
            }
          }
        });
  }
}
