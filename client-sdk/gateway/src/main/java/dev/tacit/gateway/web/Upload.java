package dev.tacit.gateway.web;

import com.google.common.io.ByteStreams;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.tacit.gateway.user.Actions;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.LoadMode;
import dev.tacit.protocol.table.Role;
import dev.tacit.sdk.LoadOptions;
import dev.tacit.sdk.LoadResult;
import dev.tacit.sdk.TacitClient;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** Loads a request's body as a table. Its options are the flags of {@code tacit load}. */
final class Upload {
  private static final long LARGEST_BYTES = 2L << 30;

  private final Call call;
  private final String table;
  private LoadOptions options = LoadOptions.DEFAULT;
  private String kind = "";
  private String fileName = "upload";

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
    String name = '"' + table.replace("\"", "\"\"") + '"';
    return actions.perform(call.caller(), Actions.Action.LOAD, name, this::receive);
  }

  private LoadResult receive(TacitClient client) {
    try {
      // The JDK makes it with mode 0700.
      Path folder = Files.createTempDirectory("tacit-upload");
      try {
        return load(client, folder);
      } finally {
        MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
      }
    } catch (IOException e) {
      throw new TacitException(
          ErrorCode.UNAVAILABLE,
          "The file did not arrive whole, or the gateway has no room for it. Send it again.",
          e);
    }
  }

  private LoadResult load(TacitClient client, Path folder) throws IOException {
    Path file = folder.resolve(fileName);
    if (call.request().getContentLengthLong() > LARGEST_BYTES
        || Files.copy(ByteStreams.limit(call.request().getInputStream(), LARGEST_BYTES + 1), file)
            > LARGEST_BYTES) {
      throw new TacitException(
          ErrorCode.TOO_LARGE, "The file is over 2 GiB. Compress it, or use `tacit load`.");
    }
    try {
      return kind.equals("public")
          ? client.loadPublic(table, file, options)
          : client.loadEncrypted(table, file, options);
    } catch (TacitException e) {
      throw new TacitException(
          e.code(), String.valueOf(e.getMessage()).replace(folder + File.separator, ""), e);
    }
  }
}
