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

  final Path root;

  Builds(Path root) throws IOException {
    this.root = root;
    Path sources = Path.of("src/test/builds");
    try (Stream<Path> files = Files.walk(sources)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        Path copy = root.resolve(sources.relativize(file));
        Files.createDirectories(copy.getParent());
        Files.copy(file, copy);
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

  /** Runs on the Gradle that runs this test, or on the one in {@code CALLTAPE_TEST_GRADLE}. */
  GradleRunner gradle(String build, String arguments) {
    List<String> all = new ArrayList<>(List.of(arguments.split(" ")));
    all.addAll(
        List.of(
            "-Prepo=" + DISTRIBUTION.resolve("repo").toUri(),
            "-Prelease=" + System.getProperty("version"),
            "--configuration-cache",
            "--warning-mode=fail"));
    all.add("-Dorg.gradle.jvmargs=-Xmx512m -XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
    GradleRunner runner =
        GradleRunner.create()
            .withProjectDir(root.resolve(build).toFile())
            .withArguments(all)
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

  /** Each test's name and outcome, and what it ran directly. */
  static List<String> outline(Tape tape) {
    return tape.tests().toList().stream()
        .map(test -> test.getLabel() + " " + test.getOutcome() + ": " + methods(test))
        .toList();
  }

  static String methods(Call call) {
    return call.callees().toList().stream()
        .map(Call::getMethodName)
        .collect(Collectors.joining(" "));
  }

  /** Runs the command that a failed test has printed, as if it were pasted into a shell. */
  String runPrinted(String output, String test) throws IOException, InterruptedException {
    String line =
        output
            .lines()
            .filter(printed -> printed.contains("calltape: " + test + " failed"))
            .findFirst()
            .orElseThrow(() -> new AssertionError(output));
    return run(root, "sh", "-c", line.substring(line.indexOf("See: ") + "See: ".length()));
  }

  static String run(Path directory, String... command) throws IOException, InterruptedException {
    ProcessBuilder builder =
        new ProcessBuilder(command).directory(directory.toFile()).redirectErrorStream(true);
    builder.environment().put("CALLTAPE_HOME", DISTRIBUTION.toString());
    Process process = builder.start();
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }
}
