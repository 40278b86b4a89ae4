package dev.tacit.gateway.user;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.wire.Json;
import dev.tacit.protocol.wire.PrivateFiles;
import dev.tacit.sql.parse.SqlText;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Appends a line of JSON for each action. It is opened for each line, so it can be rotated. */
public final class AuditLog {
  private static final int VERSION = 1;
  private static final int LONGEST_SUBJECT = 4000;

  private final Path file;

  /**
   * By identity, so that a prepared statement is masked once and no constant outlives its
   * statement.
   */
  private final LoadingCache<String, String> masks =
      Caffeine.newBuilder()
          .weakKeys()
          .executor(Runnable::run)
          .maximumSize(1000)
          .build(AuditLog::masked);

  @JsonInclude(JsonInclude.Include.NON_NULL)
  private record Entry(
      int version,
      String time,
      @Nullable String user,
      String via,
      String address,
      String action,
      @Nullable String subject,
      String outcome) {}

  public AuditLog(Path file) {
    this.file = file;
    append(new byte[0]);
  }

  /** {@code subject} is a table's name or SQL, of which the constants and comments are dropped. */
  public void record(Caller caller, String action, @Nullable String subject, String outcome) {
    write(caller.user().name(), caller.via(), caller.address(), action, subject, outcome);
  }

  public void refusedLogin(String via, String address) {
    write(null, via, address, "LOGIN", null, ErrorCode.UNAUTHENTICATED.name());
  }

  private void write(
      @Nullable String user,
      String via,
      String address,
      String action,
      @Nullable String subject,
      String outcome) {
    String masked = subject == null ? null : masks.get(subject);
    Entry entry =
        new Entry(VERSION, Instant.now().toString(), user, via, address, action, masked, outcome);
    append((new String(Json.write(entry), UTF_8) + "\n").getBytes(UTF_8));
  }

  private static String masked(String sql) {
    String text = SqlText.masked(SqlText.tokens(sql).limit(LONGEST_SUBJECT));
    return text.substring(0, Math.min(text.length(), LONGEST_SUBJECT));
  }

  private synchronized void append(byte[] line) {
    try {
      if (!Files.exists(file)) {
        PrivateFiles.createIfAbsent(file, new byte[0]);
      }
      // Unlike a channel, this stream is not closed by an interrupt.
      try (OutputStream out = new FileOutputStream(file.toFile(), true)) {
        out.write(line);
      }
    } catch (IOException e) {
      throw new TacitException(
          ErrorCode.CONFIGURATION,
          "The gateway cannot write its audit log, so it gives no answer and starts no change. Free"
              + " space for it, or name another file with --audit-log.",
          e);
    }
  }
}
