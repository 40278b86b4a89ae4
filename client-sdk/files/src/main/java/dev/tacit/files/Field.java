package dev.tacit.files;

import dev.tacit.protocol.error.TacitException;

/**
 * A column of the file, and the wording of messages about it.
 *
 * @param index its place in the file, from 0
 * @param unit what positions count: "line" or "row"
 */
record Field(int index, String name, String unit) {
  TacitException badRow(Cell cell, String problem, String remedy) {
    return Refusals.badFile(
        "Bad value at %s %d, column %d (%s): %s %s. %s."
            .formatted(unit, cell.position(), index + 1, name, cell.shown(), problem, remedy));
  }

  String describe(Cell cell) {
    return cell.shown() + " at " + unit + " " + cell.position();
  }

  /** The option that gives this column a type, quoted for a shell. */
  String typeOption(String type) {
    String argument = name + "=" + type;
    return "--type " + (argument.matches("[\\w=]+") ? argument : '"' + argument + '"');
  }

  @Override
  public String toString() {
    return '"' + name + '"';
  }
}
