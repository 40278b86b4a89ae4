package dev.tacit.gateway.web;

import com.google.common.io.ByteStreams;
import dev.tacit.gateway.user.Actions;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.LoadMode;
import dev.tacit.protocol.table.Role;
import dev.tacit.sdk.ChangeEstimate;
import dev.tacit.sdk.ChangeListener;
import dev.tacit.sdk.InputFile;
import dev.tacit.sdk.LoadOptions;
import dev.tacit.sdk.LoadResult;
import dev.tacit.sdk.TacitClient;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Locale;

/** Loads a request's body as a table. Its options are the flags of {@code tacit load}. */
final class Upload implements ChangeListener {
  private static final long LARGEST_BYTES = 2L << 30;

  private final Call call;
  private final String table;
  private LoadOptions options = LoadOptions.DEFAULT;
  private String kind = "";
  private String fileName = "upload";
  private volatile List<String> abilities = List.of();

  Upload(Call call, String table) {
    this.call = call;
    this.table = table;
    call.options().forEach(option -> set(option.getKey(), option.getValue()));
    if (!kind.matches("public|encrypted")) {
      throw Call.refusal(
          "Say whether the service may read the table. Give kind=public or kind=encrypted.");
    }
  }

  private void set(String flag, String value) {
    switch (flag) {
      case "kind" -> kind = value;
      case "file" -> fileName = plain(value);
      case "mode" -> {
        if (!value.matches("(?i)create|append|replace")) {
          throw Call.refusal("There is no such mode. Give create, append or replace.");
        }
        options = options.mode(LoadMode.valueOf(value.toUpperCase(Locale.ROOT)));
      }
      case "batch-id" -> options = options.batchId(value);
      case "no-planes" -> {
        if (!value.matches("|true|false")) {
          throw Call.refusal("The value of no-planes is not usable. Give true or false.");
        }
        options = value.equals("false") ? options : options.noPlanes();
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

  LoadResult load(Actions actions) {
    return actions.perform(
        call.caller(), Actions.Action.LOAD, Actions.subject(table), this::receive);
  }

  /** Once an encrypted table is loaded, what the server can do with its columns. */
  List<String> abilities() {
    return abilities;
  }

  @Override
  public void planned(ChangeEstimate estimate) {
    // The table's views are planned after it.
    if (abilities.isEmpty()) {
      abilities = estimate.abilities();
    }
  }

  private LoadResult receive(TacitClient client) {
    requireSize(call.request().getContentLengthLong());
    try (InputStream body = new Body(call.request().getInputStream());
        InputFile file = InputFile.of(body, fileName, options)) {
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
  private static final class Body extends FilterInputStream {
    private long received;

    Body(InputStream in) {
      super(in);
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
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
