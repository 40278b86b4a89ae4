package dev.tacit.bench.micro;

import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.encrypted.ColumnShape;
import dev.tacit.protocol.encrypted.TableRings;
import dev.tacit.protocol.encrypted.TableShape;
import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Encryption;
import dev.tacit.protocol.table.Role;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The shape of TPC-H's lineitem at scale factor 0.1, once it is encrypted for Q1 and Q6. */
public final class Lineitem {
  public static final Ring RING =
      TableRings.choose(TableRings.DEFAULT_SECURITY, TableRings.DEFAULT_DEPTH);

  private static final DataType DECIMAL = DataType.decimal(15, 2);

  static final TableShape SHAPE =
      new TableShape(
          "lineitem",
          600_572,
          new Encryption("key", RING.name(), TableRings.DEFAULT_DEPTH),
          List.of(
              column("l_quantity", DECIMAL, 6, Role.FILTER, Role.SUM),
              column("l_extendedprice", DECIMAL, 24, Role.SUM),
              column("l_discount", DECIMAL, 4, Role.FILTER, Role.SUM),
              column("l_tax", DECIMAL, 4, Role.SUM),
              column("l_returnflag", DataType.TEXT, 3, Role.FILTER),
              column("l_linestatus", DataType.TEXT, 2, Role.FILTER),
              column("l_shipdate", DataType.DATE, 12, Role.FILTER)),
          Map.of(),
          List.of(600_572L));

  private Lineitem() {}

  /** The ciphertexts of one chunk, with that of the live rows. */
  public static int planes() {
    return IntStream.rangeClosed(0, SHAPE.columns().size())
        .map(column -> SHAPE.stored(column).planes())
        .sum();
  }

  private static ColumnShape column(String name, DataType type, int bits, Role... roles) {
    return new ColumnShape(new Column(name, type, false), bits, List.of(roles), null);
  }
}
