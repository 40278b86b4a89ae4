package dev.tacit.gateway.web;

import dev.tacit.protocol.table.Column;
import java.util.List;

/** A table's column, as REST lists it. */
record Field(String name, String type, boolean nullable) {
  static List<Field> of(List<Column> columns) {
    return columns.stream()
        .map(column -> new Field(column.name(), column.type().toString(), column.nullable()))
        .toList();
  }
}
