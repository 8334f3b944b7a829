package builds;

import static org.assertj.core.api.Assertions.assertThat;

import dev.calltape.Call;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MavenTest {
  /** The user's own may have another build of this release. */
  private static final Path REPOSITORY = Builds.DISTRIBUTION.resolve("../../test-m2").normalize();

  @TempDir Path directory;
  private Builds builds;

  @BeforeEach
  void copyBuilds() throws IOException {
    builds = new Builds(directory.resolve("a folder"));
  }

  private static List<String> maven(String arguments) {
    List<String> words = new ArrayList<>(List.of(arguments.split(" ")));
    words.addAll(0, List.of(Builds.tool("CALLTAPE_MAVEN"), "-B", "-q"));
    words.add("-Dmaven.repo.local=" + REPOSITORY);
    return words;
  }

  @Test
  void eachModuleIsRecordedWhateverItsSurefire() throws Exception {
    String output =
        builds.calltape(
            "maven",
            1,
            "test --threads * --",
            maven("verify -T 2 --fail-at-end -Dmaven.test.failure.ignore"));
    assertThat(builds.runPrinted("maven", output, "CartTest > adds a pot"))
        .contains("Cart.price(item: \"pot\") → -1");
    assertThat(output)
        .contains("adds a pot failed: AssertionFailedError")
        .contains("expected: <6> but was: <2>")
        .doesNotContain("unknown option")
        .containsOnlyOnce("EndingsTest > crashes() failed: the JVM ended while it ran")
        .contains("unforked:test is not recorded: with forkCount=0")
        .containsPattern("recorded 15 tests in 7 JVMs \\(.*\\); 7 failed; kept 7 tapes in 6 dir");
    assertThat(builds.calltape("maven", 0, "list --failed", List.of()).lines())
        .filteredOn(row -> row.contains(" failed: "))
        .hasSize(7);

    for (String module : List.of("old", "junit4")) {
      assertThat(Builds.outline(builds.onlyTape("maven/" + module + "/target/calltape/test")))
          .isEqualTo(Builds.TWO_TESTS);
    }
    assertThat(Builds.outline(builds.onlyTape("maven/testng/target/calltape/test")))
        .containsExactly("a RETURNED: fill a empty", "b THREW: fill b empty");
    assertThat(builds.onlyTape("maven/old/target/calltape/test").calls().to("Cart.add").toList())
        .as("a module's jar is own")
        .allMatch(Call::isOwn);
    for (String task : List.of("test", "integration-test")) {
      Call ring =
          builds.onlyTape("maven/modular/target/calltape/" + task).calls().to("ring").single();
      assertThat(ring.writes("Till.cents").single().getValue().asInt()).isEqualTo(-5);
    }

    Path old = builds.root.resolve("maven/old/target");
    assertThat(old.resolve("own-flag.log")).exists();
    assertThat(old.resolve("jacoco.exec"))
        .content(StandardCharsets.ISO_8859_1)
        .contains("shop/Cart");
    assertThat(old.resolve("surefire-reports")).isDirectoryNotContaining("glob:**.dump*");
  }

  @Test
  void aRerunHasOneTestOfOneExecution() throws Exception {
    String verify = "verify -pl modular,junit4 -am -Dmaven.test.failure.ignore";
    builds.addBusyTest("maven/modular", "till.BusyIT", "org.junit.jupiter.api.Test");
    builds.addBusyTest("frameworks/junit4", "checks.BusyTest", "org.junit.Test");
    String output = builds.calltape("maven", 0, "test --", maven(verify));
    assertThat(builds.run("maven", 0, Builds.rerunWith("BusyIT#spends", output)))
        .contains("recorded 1 test in 1 JVM");
    builds.assertRerun("maven/modular/target/calltape/integration-test", "spends()");

    List<String> alone =
        maven("test -pl old,junit4 -am -Dmaven.test.failure.ignore -Dtest=Busy*,Cart*");
    alone.add("-Dmaven.ext.class.path=" + Builds.DISTRIBUTION.resolve("lib/calltape-maven.jar"));
    alone.addAll(List.of("-DfailIfNoTests=false", "-Dsurefire.failIfNoSpecifiedTests=false"));
    alone.add("-Dcalltape.control-token=0123456789abcdef");
    output = builds.run("maven", 0, alone);
    assertThat(output).doesNotContain("0123456789abcdef");
    assertThat(builds.run("maven", 0, Builds.rerunWith("junit4:test/", output)))
        .containsOnlyOnce(" failed. See: ");
    builds.assertRerun("maven/junit4/target/calltape/test", "spends");
  }

  @Test
  void theExtensionOfTheDocsRecordsWithoutTheCommandAndOnceWithIt() throws Exception {
    Builds.copy(Builds.DISTRIBUTION.resolve("repo"), REPOSITORY);
    String docs = Files.readString(Builds.DISTRIBUTION.resolve("docs/testing.md"));
    String end = "</extensions>";
    Files.writeString(
        Files.createDirectories(builds.root.resolve("moody/.mvn")).resolve("extensions.xml"),
        docs.substring(docs.indexOf("<extensions>"), docs.indexOf(end)) + end);
    Files.writeString(builds.root.resolve("moody/mood"), "crash");

    String output =
        builds.run(
            "moody", 1, maven("test -Dtest=Depth*,Broken*,Mood* -Dsurefire.runOrder=alphabetical"));
    assertThat(output)
        .containsOnlyOnce("BrokenRunnerTest failed. See: calltape explain ")
        .containsOnlyOnce("obeys failed: the JVM ended while it ran. See: calltape explain ")
        .doesNotContain("StackOverflowError");
    assertThat(Builds.outline(builds.onlyTape("moody/target/calltape/test")).get(0))
        .startsWith("fitsThePlainStack RETURNED");

    List<String> twice = maven("surefire:test -Dtest=Broken*");
    twice.addAll(0, List.of("sh", "-c", "\"$0\" \"$@\"; \"$0\" \"$@\""));
    assertThat(builds.calltape("moody", 1, "test --", twice)).contains("kept 2 tapes");

    Files.writeString(builds.root.resolve("moody/mood"), "pass");
    assertThat(builds.calltape("moody", 0, "test --", maven("test -Dtest=Mood*")))
        .containsPattern("recorded 1 test in 1 JVM \\(.*\\); none failed; kept no tape\n$")
        .doesNotContain("twice");
    assertThat(builds.tapes("moody/target/calltape/test")).isEmpty();
    assertThat(builds.tapes("moody/target/calltape-last-failed/test")).hasSize(2);
    assertThat(builds.calltape("moody", 2, "list", List.of())).contains("kept no tape");

    Files.writeString(builds.root.resolve("moody/mood"), "fail");
    assertThat(builds.run("moody", 1, maven("surefire:test -Dtest=Mood* -Dos.arch=z80")))
        .as("on a platform without a build")
        .contains("Tests run: 1, Failures: 1", "moody:test is not recorded", "linux-z80")
        .containsOnlyOnce("calltape: ");
  }
}
