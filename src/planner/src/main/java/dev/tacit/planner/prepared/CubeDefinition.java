package dev.tacit.planner.prepared;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.plan.Gate;
import dev.tacit.protocol.wire.Json;
import org.jspecify.annotations.Nullable;

/**
 * What a cube's manifest seals.
 *
 * @param linear as {@link CubeTemplate#isLinear}
 * @param outlineBytes the padded size of its {@link CubeOutline}
 * @param recordBytes that of its {@link CubeCells#records}, or 0 if it keeps none, so that a fold
 *     reads its tables
 */
public record CubeDefinition(
    String template,
    boolean linear,
    CubeSizes sizes,
    CubeLayout layout,
    int outlineBytes,
    int recordBytes) {
  public static CubeDefinition parse(String json) {
    return Json.read(json.getBytes(UTF_8), CubeDefinition.class, ErrorCode.BAD_REPLY);
  }

  public String json() {
    return new String(Json.write(this), UTF_8);
  }

  /** What its gate decides, if it has one. */
  public Gate.@Nullable Request gate() {
    return layout instanceof GatedLayout gated ? gated.request() : null;
  }

  /** Whether the client can correct its replies by a table's log. */
  public boolean followsLog() {
    return linear && gate() == null;
  }

  /** The same for every cube of that template, with a gate or without. */
  public static String id(String template, Gate.@Nullable Request gate) {
    return Hashing.sha256()
        .hashString(template + (gate == null ? "" : " " + gate), UTF_8)
        .toString()
        .substring(0, 12);
  }

  Limbs limbs(Ring ring) {
    return new Limbs(sizes, Limbs.bits(ring, layout.terms(sizes)));
  }
}
