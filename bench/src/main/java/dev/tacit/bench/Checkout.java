package dev.tacit.bench;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;

/** Places in the repository, whose top the launcher names. */
final class Checkout {
  static final Path ROOT = Path.of(requireNonNull(System.getProperty("tacit.root")));
  static final Path LAUNCHER = ROOT.resolve("tacit");
  static final Path CHARTS = ROOT.resolve("bench/target/charts");

  private Checkout() {}
}
