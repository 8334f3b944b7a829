package builds;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.calltape.Call;
import dev.calltape.Tape;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.gradle.testkit.runner.GradleRunner;

/**
 * A copy, outside the checkout, of the builds in {@code src/test/builds}. They get the plugin from
 * the distribution.
 */
final class Builds {
  static final Path DISTRIBUTION = Path.of(System.getProperty("distribution"));

  static final List<String> TWO_TESTS =
      List.of("a RETURNED: <init> fill a empty", "b THREW: <init> fill b empty");

  final Path root;

  Builds(Path root) throws IOException {
    this.root = root;
    copy(Path.of("src/test/builds"), root);
  }

  static void copy(Path from, Path to) throws IOException {
    try (Stream<Path> files = Files.walk(from)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        Path copy = to.resolve(from.relativize(file));
        Files.createDirectories(copy.getParent());
        Files.copy(file, copy, StandardCopyOption.REPLACE_EXISTING);
      }
    }
  }

  /** What {@code ./dev} has found or installed. Without it the test is skipped, or fails in CI. */
  static String tool(String variable) {
    String path = System.getenv(variable);
    assumeTrue(
        path != null || System.getenv("CI") != null, variable + " is not set; use ./dev test");
    assertThat(path).as(variable).isNotNull();
    return path;
  }

  static List<String> gradleArguments(String arguments) {
    List<String> all = new ArrayList<>(List.of(arguments.split(" ")));
    all.addAll(
        List.of(
            "-Prepo=" + DISTRIBUTION.resolve("repo").toUri(),
            "-Prelease=" + System.getProperty("version"),
            "--configuration-cache",
            "--warning-mode=fail"));
    all.add("-Dorg.gradle.jvmargs=-Xmx512m -XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
    return all;
  }

  /** Runs on the Gradle that runs this test, or on the one in {@code CALLTAPE_TEST_GRADLE}. */
  GradleRunner gradle(String build, String arguments) {
    GradleRunner runner =
        GradleRunner.create()
            .withProjectDir(root.resolve(build).toFile())
            .withArguments(gradleArguments(arguments))
            .withTestKitDir(DISTRIBUTION.resolve("../../test-kit").normalize().toFile());
    String other = System.getenv("CALLTAPE_TEST_GRADLE");
    return other == null ? runner : runner.withGradleInstallation(new File(other));
  }

  List<Tape> tapes(String directory) throws IOException {
    File[] files =
        root.resolve(directory).toFile().listFiles((parent, name) -> name.endsWith(".tape"));
    return files == null
        ? List.of()
        : Stream.of(files).map(file -> Tape.open(file.toPath())).toList();
  }

  Tape onlyTape(String directory) throws IOException {
    assertThat(tapes(directory)).as(directory).hasSize(1);
    return tapes(directory).get(0);
  }

  /** Each test's name and outcome, and what it ran directly. */
  static List<String> outline(Tape tape) {
    return tape.tests().toList().stream()
        .map(test -> test.getLabel() + " " + test.getOutcome() + ": " + methods(test))
        .toList();
  }

  static String methods(Call call) {
    return call.callees().soFar().toList().stream()
        .map(Call::getMethodName)
        .collect(Collectors.joining(" "));
  }

  /** Runs the command that is printed for a failed test, as if it were pasted into a shell. */
  String runPrinted(String output, String test) throws IOException, InterruptedException {
    return runPrinted("", output, test);
  }

  String runPrinted(String build, String output, String test)
      throws IOException, InterruptedException {
    assertThat(output).contains("calltape: " + test + " failed");
    String rest = output.substring(output.indexOf("calltape: " + test + " failed"));
    String command = rest.substring(rest.indexOf("See: ") + "See: ".length()).split("\n", -1)[0];
    return run(build, 0, List.of("sh", "-c", command));
  }

  /** Adds a class whose test {@code spends} fails after it has spent its budget. */
  void addBusyTest(String module, String className, String annotation) throws IOException {
    int dot = className.indexOf('.');
    String source =
        """
        package %1$s;
        public class %2$s {
          static void step() {}
          @%3$s public void idles() {}
          @%3$s public void spends() {
            for (int call = 0; call < 150; call++) step();
            throw new AssertionError();
          }
        }
        """;
    Files.writeString(
        root.resolve(module + "/src/test/java/" + className.replace('.', '/') + ".java"),
        source.formatted(className.substring(0, dot), className.substring(dot + 1), annotation));
  }

  /** The command under a failure that reruns it, if it has these words. */
  static List<String> rerunWith(String words, String output) {
    String lead = "  Rerun in full: ";
    List<String> lines =
        output.lines().filter(line -> line.contains(lead) && line.contains(words)).toList();
    assertThat(lines).as(output).hasSize(1);
    String line = lines.get(0);
    return List.of("sh", "-c", line.substring(line.indexOf(lead) + lead.length()));
  }

  /** That folder must have a tape of this one test, with nothing counted. */
  void assertRerun(String directory, String test) throws IOException, InterruptedException {
    assertThat(onlyTape(directory).tests().toList())
        .extracting(Call::getLabel)
        .containsExactly(test);
    assertThat(calltape("", 0, "tree --json", List.of(directory)))
        .doesNotContain("\"reason\":\"budget\"");
  }

  /** Runs {@code calltape} with these words, and then the others. */
  String calltape(String build, int status, String words, List<String> others)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(List.of(words.split(" ")));
    command.add(0, DISTRIBUTION.resolve("bin/calltape").toString());
    command.addAll(others);
    return run(build, status, command);
  }

  String run(String build, int status, List<String> command)
      throws IOException, InterruptedException {
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().put("MAVEN_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
    Process process = builder.directory(root.resolve(build).toFile()).start();
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertThat(process.waitFor()).as(output).isEqualTo(status);
    return output;
  }
}
