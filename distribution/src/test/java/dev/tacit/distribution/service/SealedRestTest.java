package dev.tacit.distribution.service;

import static dev.tacit.distribution.harness.Rest.assertProblem;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tacit.distribution.harness.LiveService;
import dev.tacit.distribution.harness.Loads;
import dev.tacit.distribution.harness.Rest;
import dev.tacit.distribution.harness.WireRecorder;
import dev.tacit.protocol.encrypted.Opened;
import dev.tacit.protocol.encrypted.Stage;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.wire.Bundle;
import dev.tacit.protocol.wire.Json;
import dev.tacit.sdk.TacitClient;
import dev.tacit.testkit.Answers;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Bad input to the routes that give, fetch and commit sealed pages. */
class SealedRestTest {
  private static final String LOOKUP = "SELECT s FROM t WHERE x = 7";

  @TempDir static Path directory;
  @AutoClose private static LiveService live;
  private static Rest rest;
  private static String reader;
  private static String fetch;

  @BeforeAll
  static void start() throws IOException {
    live = LiveService.withoutReads(directory);
    rest = live.rest(live.token);
    try (WireRecorder wire = new WireRecorder(live.service.uri());
        TacitClient client = live.connect(wire.uri())) {
      client.loadEncrypted(
          "t",
          live.file(
              IntStream.range(0, 400)
                  .mapToObj(i -> i + ",s" + i)
                  .collect(Collectors.joining("\n", "x,s\n", "\n"))),
          Loads.NO_PLANES);
      client.query(LOOKUP);
      fetch =
          wire.drain().stream()
              .filter(exchange -> exchange.line().contains("/fetches"))
              .findFirst()
              .orElseThrow()
              .request();
    }
    reader = rest.reader("t");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          200 | 0/pages?first=24&count=1
          200 | 0/pages?first=0&count=14&run=0
          200 | 2/pages?first=0&count=25
          404 | 0/pages?first=25&count=1
          404 | 0/pages?first=-1&count=1
          404 | 0/pages?first=0&count=0
          404 | 0/pages?first=0&count=-1
          404 | 0/pages?first=0&count=2147483647
          404 | 0/pages?first=9223372036854775807&count=2
          404 | 0/pages?first=0&count=1&run=1
          404 | 0/pages?first=0&count=1&run=-2
          404 | 2/pages?first=0&count=1&run=0
          404 | 3/pages?first=0&count=1
          404 | -1/pages?first=0&count=1
          404 | 0/chunks/0
          400 | 0/pages?first=0
          400 | 0/pages?first=x&count=1
          400 | 0/pages?first=0&count=2147483648
          """)
  void onlyPagesThatExistAreGiven(int status, String path) {
    assertThat(rest.send("GET /v1/readers/" + reader + "/tables/t/columns/" + path).statusCode())
        .isEqualTo(status);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "version":1      | "version":2
          "template"       | "other"
          "table"          | "other"
          "key"            | "other"
          "design"         | "other"
          "files"          | "other"
          \\[\\{.*}]       | []
          \\[\\{.*}]       | [null]
          \\[(\\{.*})]     | [$1,$1]
          \\[(\\{.*})]     | [$1,{"column":0,"run":-1}]
          "column":0       | "column":3
          "column":0       | "column":-1
          "run":0          | "run":1
          "tables":\\d+    | "tables":0
          "tables":\\d+    | "tables":3
          "tables":\\d+    | "tables":1073741824
          "width":\\d+     | "width":-2147483648
          "width":\\d+     | "width":1073741824
          "width":\\d+,"low":\\d+ | "width":262144,"low":1
          "low":\\d+       | "low":0
          "low":\\d+       | "low":2147483647
          "parts":\\d+     | "parts":0
          "parts":\\d+     | "parts":1073741824
          ^.*              | null
          """)
  void aMalformedFetchIsRefused(String pattern, String replacement) {
    assertProblem(
        fetch(
            items ->
                items.set(
                    0,
                    edit(new String(items.get(0), ISO_8859_1), pattern, replacement)
                        .getBytes(ISO_8859_1))),
        400,
        ErrorCode.BAD_REQUEST);
  }

  @Test
  void aFetchNeedsItsInputsAndItsKeys() {
    assertThat(fetch(items -> {}).statusCode()).isEqualTo(200);
    assertProblem(fetch(List::clear), 400, ErrorCode.BAD_REQUEST);
    assertProblem(fetch(items -> items.remove(1)), 400, ErrorCode.BAD_REQUEST);
    assertProblem(fetch(items -> items.add(items.get(1))), 400, ErrorCode.BAD_REQUEST);
    assertProblem(fetch(items -> items.get(1)[500] ^= 1), 400, ErrorCode.BAD_CIPHERTEXT);
    assertProblem(fetch(items -> items.set(1, new byte[0])), 400, ErrorCode.BAD_CIPHERTEXT);
    for (String key : List.of("0".repeat(32), "../" + "0".repeat(29))) {
      assertThat(send(edit(fetch, "(?<=\"key\":\")\\w{32}", key)).statusCode()).isIn(400, 409);
    }
    assertProblem(send(fetch.substring(0, fetch.length() - 1)), 400, ErrorCode.BAD_CIPHERTEXT);
  }

  /** Each commit names the blobs that the table has, so it needs no upload. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "runs":\\[400]                | "runs":[]
          "runs":\\[400]                | "runs":[null]
          "runs":\\[400]                | "runs":[399]
          "runs":\\[400]                | "runs":[401,-1]
          "runs":\\[400]                | "runs":[200,200]
          "runs":\\[400]                | "runs":[9223372036854775807,9223372036854775807,402]
          "rows":400                    | "rows":9223372036854775807
          "files"                       | "other"
          "files":\\[                   | "files":[null,
          "cells"                       | "other"
          "index":\\[]                  | "index":null
          "index":\\[]                  | "index":[{"parts":[]}]
          "parts":\\[                   | "parts":[null,
          "parts":\\[                   | "parts":[{"id":"","pages":0},
          "pages":25                    | "pages":26
          "pages":25                    | "pages":-25
          "pages":25                    | "pages":2147483647
          "id":"\\w+"                   | "id":null
          "id":"\\w+"                   | "id":"../catalog"
          "id":"\\w+"                   | "id":"00000000000000000000000000000000"
          (?<=\\[\\[)""                 | null
          "chunks":\\[\\[.*?]]          | "chunks":[]
          "roles":\\[]                  | "roles":["SUM"]
          "bits":\\d\\d?                | "bits":0
          "bits":\\d\\d?                | "bits":272
          "bits":\\d\\d?                | "bits":2147483647
          "textBytes":512               | "textBytes":0
          "textBytes":512               | "textBytes":268435456
          "textBytes":512               | "textBytes":2147483647
          "longest":31                  | "longest":-1
          "lean":null                   | "lean":{"calendar":{"yearBits":2147483647,"finest":"DAY","whole":true}}
          "lean":null                   | "lean":{"calendar":{"yearBits":1,"whole":true}}
          "dictionaries":\\{}           | "dictionaries":{"s":"00000000000000000000000000000000"}
          """)
  void aMalformedManifestIsRefused(String pattern, String replacement) {
    assertProblem(commit(edit(sameAgain(), pattern, replacement)), 400, ErrorCode.BAD_REQUEST);
  }

  @Test
  void aSoundManifestIsTaken() {
    assertThat(commit(sameAgain()).statusCode()).isEqualTo(200);
    assertThat(Answers.rows(live.client.query(LOOKUP))).hasToString("[[s7]]");
  }

  private static String edit(String text, String pattern, String replacement) {
    assertThat(text).containsPattern(pattern);
    return text.replaceFirst(pattern, replacement);
  }

  private static HttpResponse<String> fetch(Consumer<List<byte[]>> change) {
    List<byte[]> items = new ArrayList<>(Bundle.read(fetch.getBytes(ISO_8859_1)));
    change.accept(items);
    return send(new String(Bundle.write(items), ISO_8859_1));
  }

  private static HttpResponse<String> send(String body) {
    return rest.send("POST /v1/queries/fetches?wait=30000&reader=" + reader, body);
  }

  private static String sameAgain() {
    long version = live.client.tables().get(0).version();
    return new String(Json.write(new Stage(live.manifest("t"), version)), ISO_8859_1);
  }

  private static HttpResponse<String> commit(String body) {
    String upload = "/v1/uploads/" + rest.json(Opened.class, "POST /v1/uploads", "").id();
    try {
      return rest.send("POST " + upload + "/versions", body);
    } finally {
      rest.send("DELETE " + upload);
    }
  }
}
