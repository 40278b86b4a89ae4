package dev.tacit.bridge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tacit.protocol.error.TacitException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EngineLibraryTest {
  @ParameterizedTest
  @CsvSource({
    "Linux, amd64, linux-amd64",
    "Linux, aarch64, linux-arm64",
    "Mac OS X, x86_64, darwin-amd64",
    "Mac OS X, aarch64, darwin-arm64",
    "Windows Server 2022, amd64, windows-amd64"
  })
  void platformsHaveTheNamesThatTheBuildGivesThem(String system, String processor, String name) {
    assertThat(EngineLibrary.platform(system, processor)).isEqualTo(name);
  }

  @Test
  void aMistypedLimitOnTheKernelsIsRefused() {
    List.of("", "avx512", "avx2", "stock").forEach(EngineLibrary::checkKernels);
    for (String mistyped : List.of("AVX2", "none", "stock ")) {
      assertThatThrownBy(() -> EngineLibrary.checkKernels(mistyped))
          .hasMessageContainingAll("TACIT_KERNELS", "avx2 or stock");
    }
  }

  @Test
  void aPlatformWithoutAnEngineIsPointedToTheGateway() {
    assertThatThrownBy(() -> EngineLibrary.load("aix-ppc64"))
        .isInstanceOf(TacitException.class)
        .hasMessageContainingAll("aix-ppc64", "tacit gateway", "docs/gateway.md");
  }
}
