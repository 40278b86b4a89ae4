package dev.tacit.sdk.vault;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tacit.protocol.encrypted.Commit;
import dev.tacit.protocol.encrypted.TableShape;
import dev.tacit.protocol.table.LogHead;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sdk.log.Log;
import dev.tacit.sdk.log.LogRecord;
import dev.tacit.sdk.log.RecordCodec;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Seals and opens the records of logs. Each is bound to the one before it, and the first to its
 * manifest.
 */
public final class SealedLogs {
  private static final long CACHED_BYTES = 1 << 26;

  /** The longest that has been seen of each version's log. */
  private final Cache<TableInfo, Log> known =
      Caffeine.newBuilder()
          .maximumWeight(CACHED_BYTES)
          .<TableInfo, Log>weigher((table, log) -> (int) log.bytes)
          .build();

  /** A record that is ready to be committed, and the log that it would end. */
  public record Appended(Commit.SealedRecord record, Log log) {}

  SealedLogs() {}

  public static Appended seal(OpenTable table, LogRecord record) {
    byte[] content = RecordCodec.encode(record, table.shape);
    byte[] sealed =
        table
            .key
            .seal()
            .close(
                content,
                Math.toIntExact(
                    RecordCodec.paddedBytes(content.length, record.size(), table.shape)),
                context(table.log));
    String id = Seal.digest(List.of(sealed));
    return new Appended(
        new Commit.SealedRecord(id, Base64.getEncoder().encodeToString(sealed)),
        table.log.then(record, id, sealed.length));
  }

  /** The log that ends there. It fetches only the records that it lacks. */
  Log open(
      TableInfo table,
      TableShape shape,
      String manifest,
      Seal seal,
      LogHead head,
      Supplier<Store.Reader> reader) {
    Log empty = Log.after(manifest);
    Log cached =
        Optional.ofNullable(known.getIfPresent(table))
            .map(log -> log.upTo(head.records()))
            .filter(log -> log.root.equals(manifest))
            .orElse(empty);
    // After a restore, a version's log may have gone on differently.
    for (Log start : cached.records == 0 ? List.of(empty) : List.of(cached, empty)) {
      Log log = extend(start, shape, seal, head.records(), reader);
      if (log.head().equals(head)) {
        known
            .asMap()
            .merge(
                table,
                log,
                (old, fresh) -> start == empty || fresh.records > old.records ? fresh : old);
        return log;
      }
    }
    throw TableShape.damaged("The log of " + table.name(), "it is not what its key sealed");
  }

  /** It stops at a record that does not open. */
  private static Log extend(
      Log start, TableShape shape, Seal seal, int records, Supplier<Store.Reader> reader) {
    Log log = start;
    for (int before = -1; log.records < records && log.records > before; ) {
      before = log.records;
      for (byte[] sealed : reader.get().log(shape.name(), log.records, records)) {
        byte[] content = seal.open(sealed, context(log)).orElse(null);
        if (content == null) {
          return log;
        }
        log =
            log.then(
                RecordCodec.decode(content, shape, log),
                Seal.digest(List.of(sealed)),
                sealed.length);
      }
    }
    return log;
  }

  void committed(TableInfo table, Log log) {
    known.asMap().merge(table, log, (old, fresh) -> fresh.records >= old.records ? fresh : old);
  }

  private static List<String> context(Log before) {
    return List.of("log record", before.hash);
  }
}
