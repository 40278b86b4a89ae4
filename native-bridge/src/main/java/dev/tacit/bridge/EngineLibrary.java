package dev.tacit.bridge;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Set;

/** Finds the engine's build for a platform among this jar's resources, and loads it. */
final class EngineLibrary {
  private static final String ELSEWHERE =
      "run `tacit gateway` on a supported machine and connect to it over REST or PostgreSQL's"
          + " protocol (docs/gateway.md), or build Tacit on this one (docs/packages.md).";

  private EngineLibrary() {}

  /** The name that Go gives it, such as linux-amd64. */
  static String platform(String osName, String osArch) {
    String system = osName.toLowerCase(Locale.ROOT).replace("mac os x", "darwin");
    String processor = osArch.replace("x86_64", "amd64").replace("aarch64", "arm64");
    return system.replaceFirst(" .*", "") + "-" + processor;
  }

  /** The engine reads this variable as it loads, where it has no way to refuse it. */
  static void checkKernels(String limit) {
    if (!Set.of("", "avx512", "avx2", "stock").contains(limit)) {
      throw new TacitException(
          ErrorCode.CONFIGURATION,
          "TACIT_KERNELS is not usable. Set it to avx2 or stock, or unset it for the fastest.");
    }
  }

  static void load(String platform) {
    try (InputStream library =
        EngineLibrary.class.getResourceAsStream("/native/" + platform + "/tacit.engine")) {
      if (library == null) {
        throw new TacitException(
            ErrorCode.CONFIGURATION,
            "This build of Tacit has no engine for " + platform + ". To work here, " + ELSEWHERE);
      }
      // A private directory keeps other users from swapping the file before it loads.
      Path directory = Files.createTempDirectory("tacit-engine");
      Path file = directory.resolve(System.mapLibraryName("tacit"));
      try {
        Files.copy(library, file);
        System.load(file.toString());
      } finally {
        Files.deleteIfExists(file);
        Files.delete(directory);
      }
    } catch (IOException | UnsatisfiedLinkError e) {
      throw new TacitException(
          ErrorCode.CONFIGURATION,
          "Cannot load the engine: "
              + e.getMessage()
              + ". Set java.io.tmpdir to a writable directory that allows execution. If the engine"
              + " needs another C library than this system's, "
              + ELSEWHERE,
          e);
    }
  }
}
