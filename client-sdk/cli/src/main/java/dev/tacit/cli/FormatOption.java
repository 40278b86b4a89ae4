package dev.tacit.cli;

import picocli.CommandLine.Option;

/** The {@code --format} of the commands that print rows. */
final class FormatOption {
  @Option(
      names = "--format",
      paramLabel = "table|csv|json",
      description = "How to print rows (default: table).")
  Format format = Format.TABLE;
}
