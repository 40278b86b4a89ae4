package dev.tacit.protocol.circuit;

import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;

/**
 * A DAG of ciphertext operations. Nodes that read no operand run once per query, those from there
 * to a {@link Op#TOTAL} run once per chunk, and the rest once per block of results.
 *
 * @param operands how many plaintexts or stored planes each chunk has
 */
public record Circuit(
    int version,
    long modulus,
    int operands,
    List<Node> nodes,
    List<Port> inputs,
    List<Port> outputs) {
  public static final int VERSION = 1;

  /**
   * A ciphertext that enters or leaves.
   *
   * @param parts how many vectors it packs, as the sum of X^i times part i; each repeats along a
   *     row with a period of the row's length divided by this number
   */
  public record Port(int node, int parts) {}

  /** The evaluation keys that a run needs. */
  public List<KeyPurpose> keys() {
    SortedSet<Integer> codes = new TreeSet<>();
    for (Node node : nodes) {
      if (node.op() == Op.DOT) {
        codes.add(KeyPurpose.PUBLIC.code());
      } else if (node.op() == Op.ROTATE) {
        codes.add(node.value());
      } else if (node.op() == Op.PRODUCT || node.op() == Op.ACCUMULATE) {
        codes.add(KeyPurpose.RELINEARIZATION.code());
      }
    }
    return codes.stream().map(KeyPurpose::new).toList();
  }
}
