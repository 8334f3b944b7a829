package programs.frameworks;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.junit.AnalyzeClasses;
import com.tngtech.archunit.junit.ArchTest;
import com.tngtech.archunit.lang.ArchRule;

/** For {@link Engines}. */
@AnalyzeClasses(packages = "dev.calltape.junit")
final class ArchUnitCases {
  @ArchTest static final ArchRule KEPT = classes().should().resideInAPackage("dev..");
  @ArchTest static final ArchRule BROKEN = classes().should().beInterfaces();

  private ArchUnitCases() {}

  @ArchTest
  static void parses(JavaClasses classes) {
    Cases.parse("rule");
  }
}
