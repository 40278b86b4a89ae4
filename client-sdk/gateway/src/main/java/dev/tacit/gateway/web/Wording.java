package dev.tacit.gateway.web;

import com.google.common.collect.ImmutableMap;
import dev.tacit.protocol.error.SettingNames;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Map;
import java.util.Optional;

/** The words of messages, for a program and for the console. */
final class Wording {
  /** A request with this header gets the labels of the console's controls. */
  static final String HEADER = "Tacit-Interface";

  private static final Map<String, String> OPTIONS =
      Map.of(
          "append",
          "mode=append",
          "replace",
          "mode=replace",
          "public",
          "kind=public",
          "encrypted",
          "kind=encrypted");

  private static final SettingNames REST =
      new SettingNames(
          "maxRows",
          "\"maxRead\": %s",
          "\"stream\": true in a POST to /v1/sql",
          (flag, value) ->
              Optional.of(
                  "?"
                      + OPTIONS.getOrDefault(
                          flag,
                          value == null
                              ? flag
                              : flag + "=" + value.replaceFirst("^([\"'])(.*)\\1$", "$2"))));

  static final Map<String, String> LABELS =
      ImmutableMap.<String, String>builder()
          .put("columns", "Include")
          .put("type", "Type")
          .put("null", "Missing values")
          .put("date-format", "Date format")
          .put("decimal", "Decimal mark")
          .put("encoding", "Encoding")
          .put("delimiter", "Delimiter")
          .put("quote", "Quotes")
          .put("header", "Column names")
          .put("skip", "Skip first lines")
          .put("skip-last", "Skip last rows")
          .put("empty-rows", "Empty rows")
          .put("append", "add the rows")
          .put("replace", "replace it")
          .put("public", "can read it (public)")
          .put("encrypted", "cannot read it (encrypted)")
          .put("dry-run", "Preview")
          .buildOrThrow();

  private static final SettingNames CONSOLE =
      new SettingNames(
          "“Row cap”",
          "“Read limit” set to %s",
          null,
          (flag, value) ->
              Optional.of(
                  "“" + LABELS.get(flag) + "”" + (value == null ? "" : " set to " + value)));

  private Wording() {}

  static SettingNames of(HttpServletRequest request) {
    return "console".equals(request.getHeader(HEADER)) ? CONSOLE : REST;
  }
}
