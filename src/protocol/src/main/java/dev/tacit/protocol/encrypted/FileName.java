package dev.tacit.protocol.encrypted;

import com.fasterxml.jackson.annotation.JsonIgnore;

/** One {@link PageFile} of a table: a column's cells, or one run of its index. */
public record FileName(int column, int run) {
  private static final int CELLS = -1;

  public static FileName cells(int column) {
    return new FileName(column, CELLS);
  }

  @JsonIgnore
  public boolean isIndex() {
    return run != CELLS;
  }
}
