package dev.tacit.protocol.encrypted;

import java.util.List;
import java.util.stream.Stream;

/**
 * The sealed pages of a column.
 *
 * @param cells its values, in the order of the rows
 * @param index one file for each of the table's runs; none for the marks of live rows
 */
public record ColumnFiles(PageFile cells, List<PageFile> index) {
  public PageFile file(FileName name) {
    return name.isIndex() ? index.get(name.run()) : cells;
  }

  Stream<PageFile> files() {
    return Stream.concat(Stream.of(cells), index.stream());
  }
}
