package dev.tacit.service.store;

import com.google.common.base.Throwables;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.transaction.TransactionException;
import org.springframework.transaction.TransactionSystemException;

/**
 * Tells a client that the catalog or the storage failed, without the paths and hosts in the log.
 */
public final class Outages {
  private static final Logger LOG = LoggerFactory.getLogger(Outages.class);
  private static final Pattern FULL =
      Pattern.compile("No space left|quota exceeded|File too large|SQLITE_FULL");

  private Outages() {}

  public static boolean concern(Throwable failure) {
    return failure instanceof DataAccessException || failure instanceof TransactionException;
  }

  public static boolean isFull(Throwable failure) {
    return Throwables.getCausalChain(failure).stream()
        .anyMatch(cause -> FULL.matcher(String.valueOf(cause.getMessage())).find());
  }

  public static TacitException of(Throwable failure) {
    Throwable first =
        failure instanceof TransactionSystemException rollback
                && rollback.getApplicationException() != null
            ? rollback.getApplicationException()
            : failure;
    String part = concern(failure) ? "catalog" : "storage";
    LOG.warn("The {} failed: {}", part, Throwables.getRootCause(first).toString());
    return isFull(first)
        ? new TacitException(
            ErrorCode.STORAGE_FULL,
            "The service's disk is full. Every table is whole; free some space, and try again.",
            failure)
        : new TacitException(
            ErrorCode.UNAVAILABLE,
            "The service cannot use its "
                + part
                + " just now. Every table is whole; try again, or see the service's log.",
            failure);
  }
}
