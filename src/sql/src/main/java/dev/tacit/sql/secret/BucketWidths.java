package dev.tacit.sql.secret;

import com.google.common.collect.Sets;
import java.util.Locale;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;

/**
 * The divisions that cut a group key into buckets of a written width, as in {@code age / 10},
 * {@code FLOOR(price / 2.5)} and {@code age - age % 10}. That width is structure, and no secret.
 */
final class BucketWidths {
  private static final Set<String> ROUNDINGS = Set.of("FLOOR", "CEIL", "CEILING", "TRUNC", "ROUND");

  private final Set<SqlNode> rounded = Sets.newIdentityHashSet();
  private final Set<SqlNode> ofWholeNumbers = Sets.newIdentityHashSet();

  /** Looks through a key's arithmetic, and not into its conditions, subqueries or other calls. */
  void find(SqlNode key) {
    find(key, false);
  }

  private void find(SqlNode node, boolean isRounded) {
    if (!(node instanceof SqlCall call)) {
      return;
    }
    String name = call.getOperator().getName().toUpperCase(Locale.ROOT);
    boolean remainder = name.equals("%") || name.equals("MOD");
    if ((remainder || call.getKind() == SqlKind.DIVIDE)
        && call.operandCount() == 2
        && call.operand(1) instanceof SqlNumericLiteral width) {
      if (remainder || isRounded) {
        rounded.add(call);
      } else if (width.isInteger()) {
        ofWholeNumbers.add(call);
      }
    }
    if (name.equals("DATE_BIN") && call.operandCount() > 0 && isWritten(call.operand(0))) {
      rounded.add(call);
    }
    boolean rounds = ROUNDINGS.contains(name);
    if (rounds
        || remainder
        || call.isA(SqlKind.BINARY_ARITHMETIC)
        || call.getKind() == SqlKind.CAST) {
      call.getOperandList().forEach(operand -> find(operand, rounds));
    }
  }

  /** A literal, perhaps with its type. */
  private static boolean isWritten(SqlNode node) {
    return node instanceof SqlLiteral
        || (node.getKind() == SqlKind.CAST && ((SqlCall) node).operand(0) instanceof SqlLiteral);
  }

  boolean has(SqlCall division) {
    return rounded.contains(division) || ofWholeNumbers.contains(division);
  }

  /** If not, it only makes buckets of an integer, and of any other number it is a secret scale. */
  boolean rounded(SqlCall division) {
    return rounded.contains(division);
  }
}
