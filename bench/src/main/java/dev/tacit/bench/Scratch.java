package dev.tacit.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.springframework.util.FileSystemUtils;

/** A temporary directory that goes even on an interrupt, since it can hold gigabytes. */
final class Scratch implements AutoCloseable {
  private final Path directory;

  Scratch() throws IOException {
    directory = Files.createTempDirectory("tacit-bench");
    Runtime.getRuntime().addShutdownHook(new Thread(this::close));
  }

  Path directory() {
    return directory;
  }

  @Override
  public synchronized void close() {
    // A service that the benchmark started would go on writing here.
    for (ProcessHandle child : ProcessHandle.current().children().toList()) {
      child.destroy();
      child.onExit().join();
    }
    try {
      FileSystemUtils.deleteRecursively(directory);
    } catch (IOException e) {
      System.err.println("Cannot remove " + directory + ": " + e);
    }
  }
}
