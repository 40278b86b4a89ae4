package dev.tacit.sdk.log;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ContiguousSet;
import com.google.common.collect.Lists;
import dev.tacit.protocol.encrypted.LogSize;
import dev.tacit.protocol.table.LogHead;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A log up to one of its records. It is immutable, and shares its earlier records with every
 * shorter one.
 */
public final class Log {
  /** For records that a transaction has not committed, which have no id yet. */
  public static final Log UNSEALED = after("");

  /** The id of its last record, or with none that of its manifest. */
  public final String hash;

  /** That of its manifest. */
  public final String root;

  public final int records;
  public final LogSize size;
  public final long bytes;
  private final @Nullable Log before;
  private final LogRecord last;

  private Log(@Nullable Log before, LogRecord last, String hash, long sealedBytes) {
    this.before = before;
    this.last = last;
    this.hash = hash;
    this.root = before == null ? hash : before.root;
    this.records = before == null ? 0 : before.records + 1;
    this.size = before == null ? LogSize.NONE : before.size.plus(last.size());
    this.bytes = before == null ? 0 : before.bytes + sealedBytes;
  }

  /** The empty log of a manifest. */
  public static Log after(String manifest) {
    return new Log(null, LogRecord.blank(LogSize.NONE), manifest, 0);
  }

  public Log then(LogRecord record, String id, long sealedBytes) {
    return new Log(this, record, id, sealedBytes);
  }

  public Log then(LogRecord record) {
    return then(record, "", 0);
  }

  public LogHead head() {
    return records == 0 ? LogHead.EMPTY : new LogHead(records, hash);
  }

  /** Its first so many records, or all that it has. */
  public Log upTo(int count) {
    Log log = this;
    while (log.records > count) {
      log = requireNonNull(log.before);
    }
    return log;
  }

  /** The new row in that slot, counted over all records. */
  List<@Nullable Object> added(long slot) {
    Log log = this;
    while (requireNonNull(log.before).size.added() > slot) {
      log = log.before;
    }
    return log.last.added().get((int) (slot - log.before.size.added()));
  }

  /** The records after the first so many, in order. */
  public List<LogRecord> since(int count) {
    List<LogRecord> later = new ArrayList<>();
    for (Log log = this; log.records > count; log = requireNonNull(log.before)) {
      later.add(log.last);
    }
    return Lists.reverse(later);
  }

  /** The hash of each shorter log, from the longest. Each is found when it is asked for. */
  public List<String> ancestors() {
    return Lists.transform(
        ContiguousSet.closedOpen(0, records).asList(), back -> upTo(records - 1 - back).hash);
  }
}
