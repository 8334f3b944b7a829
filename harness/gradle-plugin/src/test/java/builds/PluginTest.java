package builds;

import static org.assertj.core.api.Assertions.assertThat;

import dev.calltape.Call;
import dev.calltape.Tape;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import org.gradle.testkit.runner.BuildResult;
import org.gradle.testkit.runner.GradleRunner;
import org.gradle.testkit.runner.TaskOutcome;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PluginTest {
  @TempDir Path directory;
  private Builds builds;

  @BeforeEach
  void copyBuilds() throws IOException {
    builds = new Builds(directory.resolve("a folder's name"));
  }

  @Test
  void everyFrameworksFailedTestPrintsACommandThatShowsTheWrongValue() throws Exception {
    String output = builds.gradle("frameworks", "test -Pcalltape").build().getOutput();
    assertThat(builds.runPrinted(output, "CartTest > adds a pot"))
        .contains("Cart.price(item: \"pot\") → -1", "assertEquals(expected: 6, actual: 2) threw");
    for (String jupiter : List.of("junit5", "junit6")) {
      Tape tape = builds.onlyTape("frameworks/" + jupiter + "/build/calltape/test");
      assertThat(Builds.outline(tape))
          .containsExactly(
              "a() RETURNED: <init> fill a empty",
              "adds a pot THREW: <init> fill b empty",
              "item 1 RETURNED: <init> fill c empty",
              "item 2 RETURNED: <init> fill c empty",
              "dynamic RETURNED: <init> fill d lambda$d$0",
              "e() THREW: <init> fill e empty");
      assertThat(Builds.methods(tape.calls().to("CartTest.a").single()))
          .isEqualTo("add assertThat isEqualTo");
      tape.calls().under("isEqualTo, assertThat, assertEquals").assertNone();
      tape.calls().to("CartTest.done").assertCount(1);
      assertThat(tape.calls().to("Cart.add").toList().get(1).getReceiver().field("total").asInt())
          .as("a jar of the build is own")
          .isEqualTo(3);
    }
    assertThat(Builds.outline(builds.onlyTape("frameworks/junit4/build/calltape/test")))
        .isEqualTo(Builds.TWO_TESTS);
    assertThat(Builds.outline(builds.onlyTape("frameworks/testng/build/calltape/test")))
        .containsExactly("a RETURNED: fill a empty", "b THREW: fill b empty");
    assertThat(builds.root.resolve("frameworks/junit5/build/jacoco/test.exec"))
        .content(StandardCharsets.ISO_8859_1)
        .contains("shop/Cart");
  }

  @Test
  void unlessAskedNothingIsAttachedAndTheCachesWorkButAskingRunsTheTests() throws IOException {
    String passing = ":junit5:test --build-cache -Ptag=passing";
    Files.writeString(
        builds.root.resolve("frameworks/settings.gradle"),
        "buildCache.local.directory = new File('" + directory.resolve("cache") + "')",
        java.nio.file.StandardOpenOption.APPEND);
    assertThat(builds.gradle("frameworks", passing).build().task(":junit5:unpackCalltape"))
        .isNull();
    Files.move(builds.root.resolve("frameworks"), builds.root.resolve("moved"));
    assertThat(
            builds
                .gradle("moved", ":junit5:clean " + passing)
                .build()
                .task(":junit5:test")
                .getOutcome())
        .isEqualTo(TaskOutcome.FROM_CACHE);

    builds.gradle("moved", passing + " -Pcalltape").build();
    assertThat(builds.tapes("moved/junit5/build/calltape/test")).as("no test failed").isEmpty();
    for (boolean isSecondRun : List.of(false, true)) {
      BuildResult result =
          builds.gradle("moved", passing + " -Pcalltape -Pcalltape.keepTapes=all").build();
      assertThat(result.getOutput().contains("Reusing configuration cache")).isEqualTo(isSecondRun);
      assertThat(result.task(":junit5:test").getOutcome()).isEqualTo(TaskOutcome.SUCCESS);
      assertThat(Builds.outline(builds.onlyTape("moved/junit5/build/calltape/test")))
          .containsExactly("passes() RETURNED: <init> passes");
    }
  }

  @Test
  void parallelForksAndParallelTestsNeverMix() throws IOException {
    builds.gradle("frameworks", ":junit5:test -Ptag=parallel -Pcalltape").build();
    List<Tape> tapes = builds.tapes("frameworks/junit5/build/calltape/test");
    List<Call> tests = tapes.stream().flatMap(tape -> tape.tests().toList().stream()).toList();
    assertThat(tapes).hasSize(2);
    assertThat(tests)
        .hasSize(40)
        .allSatisfy(
            test ->
                assertThat(test.calls().to("Cart.add").toList())
                    .extracting(add -> add.argument("item").asString() + "x".repeat(300))
                    .containsExactlyElementsOf(Collections.nCopies(3, test.getLabel())));
  }

  @Test
  void aKilledWorkerLeavesAReadableTapeAndItsTestIsNamed() throws Exception {
    String output =
        builds.gradle("frameworks", ":junit5:test -Ptag=crashing -Pcalltape").run().getOutput();
    assertThat(output).containsOnlyOnce("crashes() failed: the JVM ended while it ran. See: ");
    assertThat(builds.runPrinted(output, "EndingsTest > crashes()")).contains("\"last\"");
    Tape tape = builds.onlyTape("frameworks/junit5/build/calltape/test");
    assertThat(Builds.outline(tape)).containsExactly("crashes() UNFINISHED: <init> crashes");
    assertThat(tape.calls().to("Cart.add").single().argument(0).asString()).isEqualTo("last");
  }

  @Test
  void aTestThatExitsIsNamed() throws Exception {
    String output = runInMood("exit", "");
    assertThat(output).containsOnlyOnce("obeys failed: it ended the JVM. See: ");
    assertThat(builds.runPrinted(output, "MoodTest > obeys")).contains("obeys()");
  }

  @Test
  void theLastFailedRunOutlivesPassingOnes() throws IOException {
    String latest = "moody/build/calltape/test";
    String aside = "moody/build/calltape-last-failed/test";
    runInMood("fail", "");
    for (int pass = 0; pass < 2; pass++) {
      assertThat(runInMood("pass", ""))
          .contains("Reusing configuration cache")
          .contains("calltape: the last failed run is kept in " + builds.root.resolve(aside));
      assertThat(builds.tapes(latest)).isEmpty();
      assertThat(Builds.outline(builds.onlyTape(aside)))
          .containsExactly("obeys THREW: <init> obeys");
    }

    String all = " -Pcalltape.keepTapes=all";
    runInMood("crash", all);
    for (int pass = 0; pass < 2; pass++) {
      runInMood("pass", all);
      assertThat(Builds.outline(builds.onlyTape(latest)))
          .containsExactly("obeys RETURNED: <init> obeys");
      assertThat(Builds.outline(builds.onlyTape(aside)))
          .containsExactly("obeys UNFINISHED: <init> obeys");
      assertThat(builds.root.resolve(aside)).isDirectoryContaining("glob:**.tape.rings");
    }
  }

  private String runInMood(String mood, String arguments) throws IOException {
    Files.writeString(builds.root.resolve("moody/mood"), mood);
    return builds
        .gradle("moody", "test --tests *MoodTest -Pcalltape" + arguments)
        .run()
        .getOutput();
  }

  @Test
  void whatGradleCatchesFromARunnerIsOnTheTape() throws Exception {
    GradleRunner runner =
        builds.gradle("moody", "test --tests *Runner* --tests *DepthTest -Pcalltape");
    for (boolean isGradle8 : List.of(false, true)) {
      if (isGradle8) {
        runner.withGradleInstallation(new File(Builds.tool("CALLTAPE_GRADLE_8")));
      }
      String output = runner.run().getOutput();
      assertThat(output).containsOnlyOnce(" failed. See: ");
      assertThat(builds.runPrinted(output, "BrokenRunnerTest")).contains("BrokenRunner", "threw");
    }
  }

  @Test
  void stacksAreScaledToTheWovenFrames() throws IOException {
    for (String arguments : List.of("", " -Pcalltape", " -Pcalltape")) {
      String output =
          builds.gradle("moody", "test --tests *DepthTest run" + arguments).build().getOutput();
      assertThat(output).contains("depth 850000").doesNotContain("FAILED");
    }
  }

  @Test
  void aJavaExecTaskIsRecordedWhenItIsNamed() throws IOException {
    builds.gradle("frameworks", ":shop:run -Pcalltape").build();
    assertThat(builds.onlyTape("frameworks/shop/build/calltape/run").calls().toList())
        .extracting(Call::getMethodName)
        .containsExactly("main", "add", "price");
  }

  @Test
  void theWovenClassPathRecordsWithNoAgent() throws IOException {
    for (TaskOutcome weaving : List.of(TaskOutcome.SUCCESS, TaskOutcome.UP_TO_DATE)) {
      BuildResult result = builds.gradle("frameworks", ":woven:runWoven").build();
      assertThat(result.task(":woven:weaveCalltape").getOutcome()).isEqualTo(weaving);
      Tape tape = builds.onlyTape("frameworks/woven/build");
      assertThat(tape.calls().toList())
          .extracting(Call::getMethodName)
          .containsExactly("main", "add", "price");
      assertThat(tape.calls().to("Cart.add").single().getReceiver().field("total").asInt())
          .as("a jar of the build is own")
          .isZero();
    }
  }

  @Test
  void onAPlatformWithoutABuildTheTestsRunUnrecorded() throws IOException {
    assertThat(runInMood("fail", " -Dos.arch=z80"))
        .contains("1 test completed, 1 failed")
        .containsOnlyOnce("calltape: ")
        .contains(":test is not recorded: this build of Calltape is not for linux-z80");
    assertThat(builds.tapes("moody/build/calltape/test")).isEmpty();
  }

  @Test
  void aBadKeepTapesIsNamed() {
    assertThat(
            builds
                .gradle("frameworks", ":junit4:test -Pcalltape -Pcalltape.keepTapes=some")
                .buildAndFail()
                .getOutput())
        .contains("calltape.keepTapes must be 'all' or 'failed', not 'some'");
  }

  @Test
  void inTheKotlinDslATasksOptionsWinOverItsProjects() throws IOException {
    builds.gradle("kotlin-dsl", "test").buildAndFail();
    Tape tape = builds.onlyTape("kotlin-dsl/build/calltape/test");
    assertThat(tape.getProblems())
        .containsExactly("max-depth=3 was reached; deeper calls are left out");
    assertThat(tape.calls().toList())
        .extracting(Call::getMethodName)
        .doesNotContain("clear")
        .filteredOn("add"::equals)
        .hasSize(4);
  }

  @Test
  void gradle8WorksToo() throws IOException {
    builds
        .gradle("frameworks", ":junit4:test :junit5:test -Pcalltape")
        .withGradleInstallation(new File(Builds.tool("CALLTAPE_GRADLE_8")))
        .build();
    assertThat(Builds.outline(builds.onlyTape("frameworks/junit4/build/calltape/test")))
        .isEqualTo(Builds.TWO_TESTS);
    assertThat(Builds.outline(builds.onlyTape("frameworks/junit5/build/calltape/test"))).hasSize(6);
  }
}
