package dev.tacit.files;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The column names of the TPC-H specification, for dbgen's files, which have no header. */
final class TpchNames {
  /** By what a row looks like, with the first letter of each cell's {@link CellKind}. */
  private static final Map<String, String> TABLES =
      Map.of(
          "NWW",
          "r regionkey name comment",
          "NWNW",
          "n nationkey name regionkey comment",
          "NWWNWNW",
          "s suppkey name address nationkey phone acctbal comment",
          "NWWNWNWW",
          "c custkey name address nationkey phone acctbal mktsegment comment",
          "NWWWWNWNW",
          "p partkey name mfgr brand type size container retailprice comment",
          "NNNNW",
          "ps partkey suppkey availqty supplycost comment",
          "NNWNDWWNW",
          "o orderkey custkey orderstatus totalprice orderdate orderpriority clerk shippriority"
              + " comment",
          "NNNNNNNNWWDDDWWW",
          "l orderkey partkey suppkey linenumber quantity extendedprice discount tax returnflag"
              + " linestatus shipdate commitdate receiptdate shipinstruct shipmode comment");

  private TpchNames() {}

  /** The names of the table that has such a row; empty if none has. */
  static List<String> of(List<String> cells) {
    String table =
        TABLES.get(
            cells.stream()
                .map(cell -> CellKind.of(cell).name().substring(0, 1))
                .collect(Collectors.joining()));
    if (table == null) {
      return List.of();
    }
    List<String> words = List.of(table.split(" ", 0));
    return words.stream().skip(1).map(name -> words.get(0) + "_" + name).toList();
  }
}
