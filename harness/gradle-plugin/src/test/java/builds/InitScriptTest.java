package builds;

import static org.assertj.core.api.Assertions.assertThat;

import dev.calltape.Call;
import dev.calltape.Tape;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InitScriptTest {
  private static List<String> gradle(String arguments) {
    String home =
        System.getenv().getOrDefault("CALLTAPE_TEST_GRADLE", System.getProperty("gradle"));
    List<String> gradle =
        Builds.gradleArguments(arguments + " -Dorg.gradle.daemon.idletimeout=20000");
    gradle.add(0, home + "/bin/gradle");
    return gradle;
  }

  @Test
  void aRerunHasOneTestOfOneTaskWithTheCommandOrWithout(@TempDir Path directory) throws Exception {
    Builds builds = new Builds(directory.resolve("a folder's name"));
    builds.addBusyTest("frameworks/junit4", "checks.BusyTest", "org.junit.Test");
    builds.addBusyTest("frameworks/junit5", "checks.BusyTest", "org.junit.jupiter.api.Test");
    String output = builds.calltape("untouched", 1, "test --", gradle("check --continue"));
    assertThat(builds.run("untouched", 1, Builds.rerunWith(":plain:test/", output)))
        .contains("recorded 1 test in 1 JVM");
    builds.assertRerun("untouched/plain/build/calltape/test", "spends");

    String tasks = ":junit5:test --tests checks.* :junit4:test";
    String options = " -Pcalltape -Pcalltape.control-token=0123456789abcdef";
    output = builds.run("frameworks", 0, gradle(tasks + options));
    assertThat(output).doesNotContain("0123456789abcdef");
    assertThat(builds.run("frameworks", 0, Builds.rerunWith(":junit5:test/", output)))
        .containsOnlyOnce(" failed. See: ");
    builds.assertRerun("frameworks/junit5/build/calltape/test", "spends()");
  }

  @Test
  void eachProjectIsRecordedOnceWithThePluginOrWithout(@TempDir Path directory) throws Exception {
    Builds builds = new Builds(directory.resolve("a folder's name"));
    List<String> gradle = gradle("test --continue");

    String output = builds.calltape("untouched", 1, "test --", gradle);
    assertThat(output)
        .containsPattern("recorded 6 tests in 3 JVMs \\(.*\\); 3 failed; kept 3 tapes")
        .doesNotContain("twice");
    assertThat(builds.runPrinted("untouched", output, "CartTest > b"))
        .contains("Cart.price(item: \"pot\") → -1");
    Tape plain = builds.onlyTape("untouched/plain/build/calltape/test");
    assertThat(Builds.outline(plain)).isEqualTo(Builds.TWO_TESTS);
    assertThat(plain.calls().to("Cart.add").toList()).allMatch(Call::isOwn);
    assertThat(Builds.outline(builds.onlyTape("untouched/applied/build/calltape/test")))
        .as("the build's own options hold")
        .containsExactly("a RETURNED: fill a empty", "b THREW: fill b empty");

    assertThat(builds.calltape("untouched", 1, "test --file kept --max-depth 2 --", gradle))
        .contains("Reusing configuration cache")
        .contains("3 failed; kept 3 tapes in kept");
    assertThat(builds.tapes("untouched/kept"))
        .hasSize(3)
        .allSatisfy(tape -> assertThat(tape.getProblems().toString()).contains("max-depth=2"));
  }
}
