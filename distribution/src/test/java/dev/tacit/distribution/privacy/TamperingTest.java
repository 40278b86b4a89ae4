package dev.tacit.distribution.privacy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tacit.cli.Terminal;
import dev.tacit.distribution.Main;
import dev.tacit.distribution.harness.LiveService;
import dev.tacit.distribution.harness.Loads;
import dev.tacit.distribution.harness.WireRecorder;
import dev.tacit.protocol.admin.AccessRole;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.table.Encryption;
import dev.tacit.protocol.table.LoadMode;
import dev.tacit.protocol.table.Snapshot;
import dev.tacit.protocol.wire.Bundle;
import dev.tacit.protocol.wire.Stamp;
import dev.tacit.sdk.LoadOptions;
import dev.tacit.sdk.TacitClient;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.util.FileSystemUtils;

/** A real client and service, with a proxy or an operator between them who changes things. */
class TamperingTest {
  private static final String ROWS = "x\n1\n2\n3\n4\n5\n";
  private static final LoadOptions SHALLOW = Loads.roles("x", "").depth(2);
  private static final int HEADER_BYTES = 80;
  private static final Pattern TARGET =
      Pattern.compile("reader=(\\w+)|plan=([^&]+)&round=(\\d+)&key=(\\w+)");

  @TempDir static Path directory;
  private static LiveService live;
  private static WireRecorder wire;
  private static TacitClient client;

  @BeforeAll
  static void start() throws IOException {
    live = LiveService.withoutReads(directory);
    wire = new WireRecorder(live.service.uri());
    client = live.connect(wire.uri());
    client.loadPublic("open", live.file(ROWS));
    client.loadEncrypted("sealed", live.file(ROWS), SHALLOW);
  }

  @AfterEach
  void stopTampering() {
    wire.tamper = WireRecorder.Exchange::response;
  }

  @AfterAll
  static void stop() {
    client.close();
    wire.close();
    live.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"open", "sealed"})
  void anEarlierReplyIsRefusedAndStopsTheKeyUntilTheUserGoesOn(String table) {
    AtomicReference<String> earlier = new AtomicReference<>();
    wire.tamper =
        exchange ->
            isRound(exchange)
                ? earlier.updateAndGet(old -> old == null ? exchange.response() : old)
                : exchange.response();
    assertThat(count(client, table, 0)).isEqualTo(5);
    refused(ErrorCode.CORRUPT_REPLY, table, () -> count(client, table, 3));

    stopTampering();
    wire.drain();
    try (TacitClient later = live.connect(wire.uri())) {
      refused(ErrorCode.CORRUPT_REPLY, table, () -> count(later, table, 3));
    }
    assertThat(wire.drain()).noneMatch(TamperingTest::isRound);
    assertThat(count(client, table.equals("open") ? "sealed" : "open", 3))
        .as("under another key")
        .isEqualTo(2);

    assertThat(tacit("trust", table)).contains("Trusted " + table);
    assertThat(count(client, table, 3)).isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"open", "sealed"})
  void damageIsRefusedEvenIfItsChecksumsAreMended(String table) {
    for (UnaryOperator<byte[]> damage :
        List.<UnaryOperator<byte[]>>of(TamperingTest::flip, TamperingTest::scramble)) {
      for (boolean stamped : new boolean[] {false, true}) {
        wire.tamper =
            exchange -> isRound(exchange) ? forge(exchange, damage, stamped) : exchange.response();
        refused(ErrorCode.CORRUPT_REPLY, table, () -> count(client, table, 0));
        client.trust(table);
      }
    }
    wire.tamper =
        exchange -> isRound(exchange) ? forge(exchange, frame -> frame, true) : exchange.response();
    assertThat(count(client, table, 0)).as("the forger's own stamp is sound").isEqualTo(5);
  }

  @ParameterizedTest
  @ValueSource(strings = {"open", "sealed"})
  void aCorruptReplyChangesNoRequest(String table) {
    String sql =
        "SELECT COUNT(*) FROM %1$s WHERE x > (SELECT COUNT(*) FROM %1$s WHERE x > 3)"
            .formatted(table);
    client.query(sql);
    wire.drain();
    client.query(sql);
    List<String> sound = requests();
    assertThat(sound).filteredOn(line -> line.startsWith("POST /v1/queries")).hasSizeGreaterThan(1);

    wire.tamper =
        exchange ->
            isRound(exchange)
                ? forge(exchange, TamperingTest::scramble, true)
                : exchange.response();
    refused(ErrorCode.CORRUPT_REPLY, table, () -> client.query(sql));
    assertThat(requests()).isEqualTo(sound);
    client.trust(table);
  }

  @Test
  void aCorruptFetchStopsTheKeyAndChangesNoRequest() {
    String sql = "SELECT x FROM sealed WHERE x = 3";
    assertThat(client.query(sql).stats().paths()).containsExactly("lookup");
    wire.drain();
    client.query(sql);
    List<String> sound = requests();

    wire.tamper =
        exchange ->
            isRound(exchange)
                ? forge(exchange, TamperingTest::scramble, true)
                : exchange.response();
    refused(ErrorCode.CORRUPT_REPLY, "sealed", () -> client.query(sql));
    assertThat(requests()).isEqualTo(sound);
    stopTampering();
    refused(ErrorCode.CORRUPT_REPLY, "sealed", () -> client.query(sql));
    client.trust("sealed");
    assertThat(client.query(sql).rows()).hasSize(1);
  }

  @Test
  void onlyAVerificationFindsAScanThatIsSoundAndWrong() {
    String sql = "SELECT COUNT(*) FROM sealed WHERE x > ?";
    assertThat(client.verifyAsync(sql, 0).join().rows().get(0).get(0)).isEqualTo(5L);

    repeatTheFirstReply();
    assertThat(count(client, "sealed", 0)).isEqualTo(5);
    assertThat(count(client, "sealed", 3)).as("the forged answer").isEqualTo(5);
    assertThatThrownBy(() -> client.verifyAsync(sql, 3).join())
        .cause()
        .hasMessageContaining("differs from that of the sealed columns")
        .hasFieldOrPropertyWithValue("code", ErrorCode.BAD_REPLY);
  }

  @ParameterizedTest
  @ValueSource(strings = {"NUMERIC", "DOUBLE PRECISION"})
  void aVerificationComparesEveryDigitOfASum(String type) {
    client.execute("CREATE TABLE fine (k INTEGER, v " + type + ")");
    client.execute("INSERT INTO fine VALUES (1, 0.5), (2, 10000000000000), (3, 7.25)");
    client.execute("VACUUM fine");
    assertThat(client.verify("SELECT SUM(v / 3), SUM(v * 1.1) FROM fine").stats().verified())
        .isTrue();
    repeatTheFirstReply();
    String sum = "SELECT SUM(v) FROM fine WHERE k > ?";
    assertThat(client.verify(sum, 0).stats().paths()).containsExactly("scan");
    assertThatThrownBy(() -> client.verify(sum, 1))
        .hasMessageContaining("differs from that of the sealed columns");
    client.drop("fine");
  }

  /** The service needs no secret to stamp the reply of other constants. */
  private void repeatTheFirstReply() {
    AtomicReference<byte[]> earlier = new AtomicReference<>();
    wire.tamper =
        exchange ->
            isRound(exchange)
                ? forge(
                    exchange, frame -> earlier.updateAndGet(old -> old == null ? frame : old), true)
                : exchange.response();
  }

  @Test
  void damageToAStoredPlaneShowsThoughItsChecksumIsMended() throws IOException {

    client.loadEncrypted("worn", live.file(ROWS), SHALLOW);
    Encryption encryption = new Snapshot(client.tables()).find("worn").orElseThrow().encryption();
    int firstLimbEnd = (int) Ring.builtIn(encryption.ring()).orElseThrow().planeBytes(0);
    for (String planes : live.manifest("worn").chunks().get(0)) {
      byte[] blob = Files.readAllBytes(live.blob(planes));
      byte[] limb = Arrays.copyOf(blob, firstLimbEnd);
      limb[HEADER_BYTES] ^= 1;
      System.arraycopy(mend(limb), 0, blob, 0, firstLimbEnd);
      Files.write(live.blob(planes), blob);
    }
    refused(ErrorCode.CORRUPT_REPLY, "worn", () -> count(client, "worn", 0));
    client.drop("worn");
    client.trust("worn");
    assertThat(count(client, "sealed", 0)).isEqualTo(5);
  }

  @Test
  void aPublicTableUnderAnEncryptedOnesNameNeedsTrust() throws IOException {
    client.loadEncrypted("pay", live.file(ROWS), Loads.NO_PLANES);
    try (TacitClient operator =
        TacitClient.connect(live.service.uri(), live.token, directory.resolve("operator"))) {
      operator.drop("pay");
      operator.loadPublic("PAY", live.file("x\n9\n"));
    }
    wire.drain();
    refused(ErrorCode.UNTRUSTED_TABLE, "PAY", () -> count(client, "pay", 0));
    refused(ErrorCode.UNTRUSTED_TABLE, "PAY", () -> client.execute("INSERT INTO pay VALUES (1)"));
    Path secret = live.file("x\n7\n");
    refused(
        ErrorCode.UNTRUSTED_TABLE,
        "PAY",
        () -> client.loadPublic("pay", secret, LoadOptions.DEFAULT.mode(LoadMode.APPEND)));
    // An INSERT is first tried on the encrypted table that the client knew, sealed.
    assertThat(wire.drain())
        .allMatch(
            exchange ->
                exchange
                    .line()
                    .matches("GET /v1/tables|POST /v1/commits|(POST|DELETE) /v1/readers.*"));

    // A new id for the catalog sheds no pin.
    wire.tamper = exchange -> exchange.response().replaceFirst("(?<=\"catalog\":\")", "another");
    try (TacitClient later = live.connect(wire.uri())) {
      refused(ErrorCode.UNTRUSTED_TABLE, "PAY", () -> count(later, "pay", 0));
    }
    stopTampering();

    client.execute("TRUST TABLE pay");
    assertThat(count(client, "pay", 0)).isEqualTo(1);
  }

  @Test
  void ownReplacementsAndOtherTenantsNeedNoTrust() throws IOException {
    client.loadEncrypted("mine", live.file(ROWS), SHALLOW);
    try (TacitClient tenant = live.connect(live.token("other", AccessRole.ADMIN))) {
      tenant.loadPublic("mine", live.file("x\n1\n"));
      assertThat(count(tenant, "mine", 0)).isEqualTo(1);
    }
    assertThat(count(client, "mine", 0)).isEqualTo(5);
    live.load("mine", "x\n1\n2\n");
    assertThat(count(client, "mine", 0)).isEqualTo(2);
  }

  @Test
  void anOlderCopyOfTheDataDirectoryNeedsTrust(@TempDir Path own) throws IOException {
    Path data = own.resolve("service");
    Path backup = own.resolve("backup");
    try (LiveService first = new LiveService(own)) {
      first.load("open", ROWS);
      first.client.loadEncrypted("sealed", first.file(ROWS), Loads.NO_PLANES);
    }
    FileSystemUtils.copyRecursively(data, backup);
    try (LiveService second = new LiveService(own)) {
      second.load("open", "x\n1\n");
      second.client.execute("DELETE FROM sealed WHERE x > 1");
    }
    FileSystemUtils.deleteRecursively(data);
    FileSystemUtils.copyRecursively(backup, data);
    try (LiveService restored = new LiveService(own)) {
      for (String table : List.of("open", "sealed")) {
        refused(ErrorCode.UNTRUSTED_TABLE, table, () -> count(restored.client, table, 0));
        restored.client.trust(table);
        assertThat(count(restored.client, table, 0)).isEqualTo(5);
      }
    }
  }

  private static long count(TacitClient asker, String table, int above) {
    String sql = "SELECT COUNT(*) FROM " + table + " WHERE x > ?";
    return ((Number) asker.query(sql, above).rows().get(0).values().get(0)).longValue();
  }

  private static void refused(ErrorCode code, String table, ThrowingCallable call) {
    assertThatThrownBy(call)
        .hasMessageContaining("`tacit trust " + table + "`")
        .extracting("code")
        .isEqualTo(code);
  }

  private static boolean isRound(WireRecorder.Exchange exchange) {
    return exchange.line().startsWith("POST /v1/queries");
  }

  private static List<String> requests() {
    return wire.drain().stream()
        .map(e -> e.line().replaceAll("[0-9a-f]{32}", "_") + " " + e.request().length())
        .toList();
  }

  /** Flips a high bit of the first coefficient, which adds to every slot. Low bits are noise. */
  private static byte[] flip(byte[] frame) {
    frame[HEADER_BYTES + 4] ^= 1;
    return mend(frame);
  }

  /** Puts c0 in the place of c1, which makes the noise uniform, as a damaged plane does. */
  private static byte[] scramble(byte[] frame) {
    int limb = (frame.length - HEADER_BYTES - Integer.BYTES) / 2;
    System.arraycopy(frame, HEADER_BYTES, frame, HEADER_BYTES + limb, limb);
    return mend(frame);
  }

  private static byte[] mend(byte[] frame) {
    CRC32C checksum = new CRC32C();
    checksum.update(frame, 0, frame.length - Integer.BYTES);
    ByteBuffer.wrap(frame)
        .order(ByteOrder.LITTLE_ENDIAN)
        .putInt(frame.length - Integer.BYTES, (int) checksum.getValue());
    return frame;
  }

  /** Changes a result's first ciphertext, under the old stamp or under a new one. */
  private static String forge(
      WireRecorder.Exchange exchange, UnaryOperator<byte[]> change, boolean stamped) {
    Matcher target = TARGET.matcher(exchange.line());
    assertThat(target.find()).isTrue();
    String request =
        Stamp.request(
            exchange.headers().get("Idempotency-key").get(0),
            target.group(1) != null
                ? target.group(1)
                : Stamp.round(target.group(2), Integer.parseInt(target.group(3)), target.group(4)),
            exchange.request().getBytes(ISO_8859_1));
    List<byte[]> frames =
        new ArrayList<>(
            Bundle.read(
                Stamp.remove(request, exchange.response().getBytes(ISO_8859_1)).orElseThrow()));
    frames.set(0, change.apply(frames.get(0)));
    byte[] forged = Bundle.write(frames);
    return stamped
        ? new String(Stamp.add(request, forged), ISO_8859_1)
        : new String(forged, ISO_8859_1) + exchange.response().substring(forged.length);
  }

  private static String tacit(String... arguments) {
    StringWriter out = new StringWriter();
    PrintWriter writer = new PrintWriter(out);
    Map<String, String> variables = live.variables(live.service.uri(), live.token);
    int status =
        Main.run(new Terminal(new StringReader(""), writer, writer, variables, false), arguments);
    assertThat(status).as(out.toString()).isZero();
    return out.toString();
  }
}
