package dev.tacit.sql.resolve;

import dev.tacit.protocol.table.DataType;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.HiddenTypes;
import dev.tacit.sql.algebra.Typing;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Types UNION ALL: each column takes the type that holds its values in every branch. */
final class Unions {
  private Unions() {}

  static Block of(List<Block> branches, int id) {
    List<List<Expr>> columns = new ArrayList<>();
    List<Expr> outputs = new ArrayList<>();
    for (int i = 0; i < branches.get(0).outputs().size(); i++) {
      int index = i;
      List<Expr> values =
          Typing.unify(
              branches.stream().map(branch -> branch.outputs().get(index)).toList(), any -> true);
      DataType type = Typing.common(values);
      // Left to itself, a database may unite unlike numbers in floating point.
      boolean castable =
          type.precision() <= DataType.MAX_PRECISION && type.kind() != DataType.Kind.INTEGER;
      Expr.Secretive secret = HiddenTypes.decidingSecret(values).orElse(null);
      columns.add(
          values.stream()
              .map(
                  value ->
                      secret != null && value.type().equals(DataType.DATE) && !value.constant()
                          ? HiddenTypes.opened(value, type, secret)
                          : castable && !value.holdsSecret()
                              ? Typing.cast(value, type)
                              : Typing.standIn(value, type))
              .toList());
      outputs.add(
          new Expr.ColumnRef(
              id,
              "c" + (i + 1),
              type,
              values.stream().anyMatch(Expr::nullable),
              values.stream().anyMatch(Typing::bigint)));
    }
    List<Block> typed =
        IntStream.range(0, branches.size())
            .mapToObj(
                b -> branches.get(b).select(columns.stream().map(column -> column.get(b)).toList()))
            .toList();
    return new Block(new Block.United(id, typed), List.of(), outputs, null);
  }
}
