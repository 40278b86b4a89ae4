package dev.tacit.distribution;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Dependencies point inward, and the untrusted side cannot reach a secret key. */
class ArchitectureTest {
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.tacit");

  /** Each package is a slice of its own, so a package and its parent count too. */
  @Test
  void noPackageIsInACycle() {
    slices().matching("dev.tacit.(**)").should().beFreeOfCycles().check(PRODUCT);
  }

  @ParameterizedTest
  @CsvSource({
    "service,  org.apache.spark dev.tacit.bridge.secret dev.tacit.sdk dev.tacit.cli"
        + " dev.tacit.gateway",
    "gateway,  dev.tacit.service dev.tacit.runtime dev.tacit.bridge dev.tacit.cli picocli",
    "files,    dev.tacit.sdk dev.tacit.planner dev.tacit.bridge.secret java.net.http",
    "jdbc,     dev.tacit.service dev.tacit.runtime dev.tacit.bridge org.springframework",
    "runtime,  dev.tacit.bridge.secret dev.tacit.sdk dev.tacit.service dev.tacit.planner"
        + " org.springframework java.net.http",
    "planner,  dev.tacit.bridge dev.tacit.sdk dev.tacit.service dev.tacit.runtime"
        + " org.springframework java.net.http",
    "protocol, dev.tacit.bridge dev.tacit.sdk dev.tacit.service dev.tacit.runtime dev.tacit.planner"
        + " org.springframework java.net.http",
    "sdk,      dev.tacit.service dev.tacit.runtime dev.tacit.bridge.eval dev.tacit.planner.cube"
        + " org.springframework",
    "cli,      dev.tacit.service dev.tacit.runtime dev.tacit.bridge",
    "bridge.eval, dev.tacit.bridge.secret",
  })
  void layersKeepApart(String layer, String forbidden) {
    noClasses()
        .that()
        .resideInAPackage("dev.tacit." + layer + "..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            Arrays.stream(forbidden.split(" ")).map(name -> name + "..").toArray(String[]::new))
        .check(PRODUCT);
  }
}
