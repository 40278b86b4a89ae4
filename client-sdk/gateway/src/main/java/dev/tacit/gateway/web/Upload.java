package dev.tacit.gateway.web;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.google.common.io.ByteStreams;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.tacit.gateway.user.Actions;
import dev.tacit.gateway.user.Awaited;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.LoadMode;
import dev.tacit.protocol.table.Role;
import dev.tacit.sdk.ChangeEstimate;
import dev.tacit.sdk.ChangeListener;
import dev.tacit.sdk.InputFile;
import dev.tacit.sdk.LoadOptions;
import dev.tacit.sdk.LoadResult;
import dev.tacit.sdk.StatementKind;
import dev.tacit.sdk.TacitClient;
import dev.tacit.sdk.query.TableRights;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Loads a request's body as a table, on the request's thread. Its options are the flags of {@code
 * tacit load}.
 */
final class Upload implements ChangeListener, Awaited {
  private static final long LARGEST_BYTES = 2L << 30;

  private final Call call;
  private final String table;
  private LoadOptions options = LoadOptions.DEFAULT;
  private final List<String> columns = new ArrayList<>();
  private String kind = "";
  private String fileName = "upload";
  private @Nullable String id;
  private boolean append;
  private boolean dryRun;
  private boolean namesOnly;
  private volatile @Nullable ChangeEstimate estimate;
  private volatile double progress;
  private final CountDownLatch ended = new CountDownLatch(1);
  private volatile boolean cancelled;

  /** Null unless it is loading. */
  private @Nullable Thread worker;

  record Loaded(
      long rows,
      List<Field> columns,
      boolean applied,
      List<String> notes,
      List<String> abilities,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Long uploadBytes) {}

  Upload(Call call, String table) {
    this.call = call;
    this.table = table;
    call.options().forEach(option -> set(option.getKey(), option.getValue()));
    options = dryRun ? options.dryRun() : options;
    if (!kind.matches("public|encrypted")) {
      throw Call.refusal(
          "Say whether the service may read the table. Give kind=public or kind=encrypted.");
    }
  }

  private void set(String flag, String value) {
    switch (flag) {
      case "kind" -> kind = value;
      case "id" -> {
        if (!value.matches(Statements.ID)) {
          throw Call.refusal("The id is not usable. Give up to 64 letters, digits and hyphens.");
        }
        id = value;
      }
      case "dry-run" -> {
        namesOnly = value.equals("names");
        dryRun = namesOnly || isOn(flag, value);
      }
      case "file" -> fileName = plain(value);
      case "mode" -> {
        if (!value.matches("(?i)create|append|replace")) {
          throw Call.refusal("There is no such mode. Give create, append or replace.");
        }
        append = value.equalsIgnoreCase("append");
        options = options.mode(LoadMode.valueOf(value.toUpperCase(Locale.ROOT)));
      }
      case "batch-id" -> options = options.batchId(value);
      case "no-planes" -> options = isOn(flag, value) ? options.noPlanes() : options;
      case "column" -> {
        columns.add(value);
        options = options.columns(columns);
      }
      case "key" -> options = options.key(List.of(value.split(",")));
      case "depth" -> options = options.depth(number(flag, value));
      case "security" -> options = options.security(number(flag, value));
      case "filter", "sum", "search" ->
          options =
              options.role(Role.valueOf(flag.toUpperCase(Locale.ROOT)), List.of(value.split(",")));
      default -> options = options.with(flag, value);
    }
  }

  /** Keeps the end of the name, which tells the file's form. */
  private static String plain(String name) {
    String safe = name.replaceAll("[^\\w.-]", "_").replaceFirst("^\\.*", "");
    return safe.isEmpty() ? "upload" : safe.substring(Math.max(0, safe.length() - 100));
  }

  private static int number(String flag, String value) {
    if (!value.matches("\\d{1,9}")) {
      throw Call.refusal("The " + flag + " is not usable. Give a whole number.");
    }
    return Integer.parseInt(value);
  }

  private static boolean isOn(String flag, String value) {
    if (!value.matches("|true|false")) {
      throw Call.refusal("The value of " + flag + " is not usable. Give true or false.");
    }
    return !value.equals("false");
  }

  /** The name under which its progress can be asked for. */
  Optional<String> id() {
    return Optional.ofNullable(id);
  }

  Loaded load(Actions actions) {
    try {
      LoadResult result =
          actions.perform(
              call.caller(),
              dryRun ? Actions.Action.PREVIEW : Actions.Action.LOAD,
              Actions.subject(table),
              this::cancellably);
      ChangeEstimate planned = estimate;
      return new Loaded(
          result.rows(),
          Field.of(result.columns()),
          result.applied(),
          result.notes().stream().map(Wording.of(call.request()).flags()::reword).toList(),
          planned == null ? List.of() : planned.abilities(),
          planned == null ? null : planned.uploadBytes());
    } finally {
      ended.countDown();
    }
  }

  @Override
  public synchronized void planned(ChangeEstimate planned) {
    // The table's views are planned after it.
    if (estimate == null) {
      estimate = planned;
    }
  }

  @Override
  public void uploaded(long bytes) {
    ChangeEstimate planned = estimate;
    progress =
        planned == null
            ? 0
            : Math.max(progress, Math.min(1, (double) bytes / Math.max(1, planned.uploadBytes())));
  }

  @Override
  public double progress() {
    return progress;
  }

  @Override
  public StatementKind kind() {
    return StatementKind.DEFINITION;
  }

  @Override
  public boolean await(long millis) {
    return Uninterruptibles.awaitUninterruptibly(ended, millis, TimeUnit.MILLISECONDS);
  }

  @Override
  public synchronized void cancel() {
    cancelled = true;
    if (worker != null) {
      worker.interrupt();
    }
  }

  private LoadResult cancellably(TacitClient client) {
    synchronized (this) {
      worker = Thread.currentThread();
    }
    try {
      return receive(client);
    } catch (RuntimeException e) {
      throw !cancelled
          ? e
          : new TacitException(
              ErrorCode.CANCELLED,
              "The load was cancelled. One that was about to finish may have been made whole; look"
                  + " before you repeat it.");
    } finally {
      synchronized (this) {
        worker = null;
      }
      // The thread goes on to other requests.
      boolean unused = Thread.interrupted();
    }
  }

  private LoadResult receive(TacitClient client) {
    requireSize(call.request().getContentLengthLong());
    TableRights rights = call.caller().user().rights();
    if (append) {
      rights.requireWrite(table);
    } else {
      rights.requireDefinition();
    }
    try (InputStream body = new Body(call.request().getInputStream());
        InputFile file = InputFile.of(body, fileName, options)) {
      if (namesOnly) {
        return new LoadResult(
            0,
            file.columnNames(options).stream()
                .map(name -> new Column(name, DataType.TEXT, true))
                .toList(),
            false,
            List.of());
      }
      return kind.equals("public")
          ? client.loadPublic(table, file, options)
          : client.loadEncrypted(table, file, options.listener(this));
    } catch (IOException e) {
      throw new TacitException(ErrorCode.BAD_FILE, "The file did not arrive. Send it again.", e);
    }
  }

  private static void requireSize(long bytes) {
    if (bytes > LARGEST_BYTES) {
      throw new TacitException(
          ErrorCode.TOO_LARGE, "The file is over 2 GiB. Compress it, or use `tacit load`.");
    }
  }

  /** A body that is refused once it is too long. */
  private final class Body extends FilterInputStream {
    private long received;

    Body(InputStream in) {
      super(in);
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
      if (cancelled) {
        throw new InterruptedIOException();
      }
      int count = super.read(target, offset, length);
      received += Math.max(0, count);
      requireSize(received);
      return count;
    }

    /** A browser reads no reply, and so no refusal, until it has sent all. */
    @Override
    public void close() {
      try {
        ByteStreams.exhaust(ByteStreams.limit(in, Math.max(0, LARGEST_BYTES - received)));
      } catch (IOException e) {
        // The client has left.
      }
    }
  }
}
