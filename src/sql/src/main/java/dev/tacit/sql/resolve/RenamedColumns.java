package dev.tacit.sql.resolve;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.validate.AliasNamespace;
import org.apache.calcite.sql.validate.SqlValidatorImpl;
import org.apache.calcite.sql.validate.SqlValidatorNamespace;
import org.apache.calcite.util.Util;

/** A FROM item with names for its first columns. Calcite's own wants one for each. */
final class RenamedColumns extends AliasNamespace {
  RenamedColumns(SqlValidatorImpl validator, SqlValidatorNamespace item) {
    super(
        validator,
        (SqlCall) requireNonNull(item.getNode()),
        requireNonNull(item.getEnclosingNode()));
  }

  /** The given names, and then those that the further columns have already. */
  static SqlNodeList completed(List<SqlNode> given, RelDataType row) {
    SqlNodeList names = new SqlNodeList(given, given.get(0).getParserPosition());
    row.getFieldNames().stream()
        .skip(given.size())
        .forEach(name -> names.add(new SqlIdentifier(name, names.getParserPosition())));
    return names;
  }

  @Override
  protected RelDataType validateImpl(RelDataType target) {
    RelDataType row = requireNonNull(validator.getNamespace(call.operand(0))).getRowType();
    List<SqlNode> given = Util.skip(call.getOperandList(), 2);
    if (given.isEmpty() || given.size() >= row.getFieldCount()) {
      return super.validateImpl(target);
    }
    return validator
        .getTypeFactory()
        .createStructType(
            RelOptUtil.getFieldTypeList(row), SqlIdentifier.simpleNames(completed(given, row)));
  }
}
