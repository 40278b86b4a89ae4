package dev.tacit.sdk.vault;

import com.google.common.base.Joiner;
import dev.tacit.protocol.circuit.Powers;
import dev.tacit.protocol.encrypted.CalendarShape;
import dev.tacit.protocol.encrypted.ColumnShape;
import dev.tacit.protocol.encrypted.CubeFiles;
import dev.tacit.protocol.encrypted.FileName;
import dev.tacit.protocol.encrypted.FirstFormat;
import dev.tacit.protocol.encrypted.Manifest;
import dev.tacit.protocol.encrypted.SealedShape;
import dev.tacit.protocol.encrypted.TableShape;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Encryption;
import dev.tacit.protocol.table.Role;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.protocol.wire.Json;
import dev.tacit.sdk.trust.Lineage;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Seals the hidden parts of a table into its manifest. The seal covers every other field too, so
 * the service cannot change a table's shape, or swap a blob, without the owner noticing.
 */
public final class Manifests {
  /** More than the JSON of any column's sealed coding. */
  private static final int BYTES_PER_COLUMN = 768;

  /** More than the JSON of a version. */
  private static final int BYTES_PER_VERSION = 24;

  /** More than the JSON of a count of rows and a flag. */
  private static final int COUNT_BYTES = 256;

  /**
   * What only the owner can read.
   *
   * @param definition the SQL of a view, the JSON of a cube's definition, and null for a table
   * @param sameRowsAs the earlier versions from which it differs only by rotations of its key
   * @param lineage null in a manifest from before it was sealed; so too {@code refusedBatches}
   * @param builtFrom for a view, the {@link Lineage#rows} of each of its tables
   * @param refusedBatches as in {@link Batches}
   * @param liveRows null in format 1
   * @param folded whether it is its parent with the log folded in, and no other change
   */
  public record Sealed(
      List<SealedCoding> columns,
      @Nullable String definition,
      List<Long> sameRowsAs,
      @Nullable Lineage lineage,
      Map<String, String> builtFrom,
      @Nullable String refusedBatches,
      Declarations declarations,
      @Nullable Long liveRows,
      @Nullable Boolean folded) {
    public Sealed {
      declarations = Objects.requireNonNullElse(declarations, Declarations.NONE);
      sameRowsAs = Objects.requireNonNullElse(sameRowsAs, List.of());
      builtFrom = Objects.requireNonNullElse(builtFrom, Map.of());
    }
  }

  private Manifests() {}

  /** Gives a manifest its sealed part. */
  public static Manifest seal(Seal seal, Manifest manifest, Sealed content) {
    int definitionBytes =
        content.definition == null ? 0 : Powers.atLeast(Json.write(content.definition).length);
    byte[] sealed =
        seal.close(
            Json.write(content),
            BYTES_PER_COLUMN * content.columns.size()
                + definitionBytes
                + BYTES_PER_VERSION * content.sameRowsAs.size()
                + Lineage.BYTES
                + Powers.atLeast(Json.write(content.declarations).length + COUNT_BYTES)
                + Json.write(content.builtFrom).length
                + manifest.batches().size(),
            context(manifest));
    return manifest.withSealed(Base64.getEncoder().encodeToString(sealed));
  }

  /** Names a manifest that has been opened or sealed here. The sealed part covers all the rest. */
  public static String hash(Manifest manifest) {
    return Seal.digest(List.of(Base64.getDecoder().decode(manifest.sealed())));
  }

  static Sealed open(TableKey key, Manifest manifest, TableInfo listed) {
    if (manifest.format() != Manifest.FORMAT && manifest.format() != FirstFormat.FORMAT) {
      throw new TacitException(
          ErrorCode.BAD_REPLY,
          "Table "
              + listed.name()
              + " has format "
              + manifest.format()
              + ", which this client does not read. Upgrade it.");
    }
    Optional<byte[]> content;
    try {
      content =
          key.seal()
              .open(Base64.getDecoder().decode(manifest.sealed()), context(manifest))
              .filter(opened -> manifest.shape().info(listed.version()).equals(listed))
              .filter(
                  opened ->
                      manifest.format() != FirstFormat.FORMAT
                          || FirstFormat.describes(manifest.shape(), key.ring()));
    } catch (RuntimeException malformed) {
      content = Optional.empty();
    }
    return Json.read(
        content.orElseThrow(
            () ->
                TableShape.damaged(
                    "The manifest of " + listed.name(), "it is not what its key sealed")),
        Sealed.class,
        ErrorCode.BAD_REPLY);
  }

  /**
   * Spelled out, since the bytes of JSON may change between versions. This is part of the format.
   */
  private static List<Object> context(Manifest manifest) {
    TableShape shape = manifest.shape();
    Encryption encryption = shape.encryption();
    List<Object> items =
        new ArrayList<>(
            List.of(
                "manifest",
                manifest.format(),
                shape.name(),
                shape.rows(),
                encryption.keyId(),
                encryption.ring(),
                encryption.depth(),
                shape.columns().size()));
    for (ColumnShape column : shape.columns()) {
      DataType type = column.column().type();
      items.addAll(
          List.of(
              column.name(),
              type.kind().name(),
              type.precision(),
              type.scale(),
              column.column().nullable(),
              column.bits(),
              column.roles().stream().map(Role::name).collect(Collectors.joining(",")),
              column.domain() == null ? "" : "=" + column.domain(),
              manifest.dictionaries().getOrDefault(column.name(), "")));
    }
    new TreeMap<>(shape.sources())
        .forEach((table, version) -> items.add("from " + table + "@" + version));
    if (shape.reads() != null) {
      items.add("reads " + String.join(",", shape.reads()));
    }
    items.add(manifest.chunks().size());
    manifest.chunks().forEach(chunk -> items.add(String.join(",", chunk)));
    if (manifest.format() != FirstFormat.FORMAT) {
      addPages(manifest, items);
    }
    CubeFiles cube = manifest.cube();
    if (cube != null) {
      items.add(
          cube.bands().stream()
              .map(band -> band.planes() + "@" + band.level())
              .collect(Collectors.joining(",", "cube ", "")));
      items.add(String.join(",", cube.sealed()));
      cube.chunks().forEach(chunk -> items.add(String.join(",", chunk)));
    }
    items.addAll(manifest.batches());
    return items;
  }

  private static void addPages(Manifest manifest, List<Object> items) {
    TableShape shape = manifest.shape();
    items.add(Joiner.on(',').join(shape.runs()));
    for (ColumnShape column : shape.columns()) {
      SealedShape sealed = column.sealed();
      CalendarShape calendar = column.calendar();
      items.addAll(
          List.of(
              column.layout().name(),
              sealed.textBytes(),
              sealed.longest(),
              sealed.dictionaryBytes(),
              sealed.key(),
              column.lean() != null,
              String.valueOf(column.column().type().declared()),
              String.valueOf(column.column().type().size()),
              calendar == null
                  ? ""
                  : calendar.yearBits() + "," + calendar.finest().name() + "," + calendar.whole()));
    }
    for (int column = 0; column <= shape.columns().size(); column++) {
      for (FileName file : shape.files(column)) {
        items.add(
            manifest.file(file).parts().stream()
                .map(part -> part.id() + ":" + part.pages())
                .collect(Collectors.joining(",")));
      }
    }
  }
}
