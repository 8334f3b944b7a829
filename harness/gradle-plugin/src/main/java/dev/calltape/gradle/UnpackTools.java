package dev.calltape.gradle;

import dev.calltape.unpacking.Platform;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import org.gradle.api.DefaultTask;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.OutputDirectory;
import org.gradle.api.tasks.TaskAction;
import org.gradle.work.DisableCachingByDefault;

/**
 * Puts the jars and the {@code calltape} command where forked JVMs and people can use them. The
 * layout is the distribution's, which the command relies on.
 */
@DisableCachingByDefault(because = "It only copies")
public abstract class UnpackTools extends DefaultTask {
  static final String AGENT = "lib/calltape-agent.jar";
  static final String LISTENERS = "lib/calltape-junit.jar";
  static final String RUNTIME = "lib/calltape-runtime.jar";
  static final String COMMAND = File.separatorChar == '/' ? "bin/calltape" : "bin/calltape.exe";

  @OutputDirectory
  public abstract DirectoryProperty getDirectory();

  @Input
  public String getPlatform() {
    return Platform.name();
  }

  /** A platform that has no command gets the rest, and its tests run unrecorded. */
  @TaskAction
  public void unpack() throws IOException {
    for (String name : Arrays.asList(AGENT, LISTENERS, RUNTIME, COMMAND)) {
      File file = getDirectory().file(name).get().getAsFile();
      String folder = name.equals(COMMAND) ? "tools/" + getPlatform() + "/" : "tools/";
      try (InputStream in = UnpackTools.class.getResourceAsStream(folder + file.getName())) {
        if (in == null && name.equals(COMMAND)) {
          Files.deleteIfExists(file.toPath());
          continue;
        } else if (in == null) {
          throw new IOException("this build of the Calltape plugin has no " + name);
        }
        Files.createDirectories(file.toPath().getParent());
        Files.copy(in, file.toPath(), StandardCopyOption.REPLACE_EXISTING);
      }
      if (name.equals(COMMAND) && !file.setExecutable(true)) {
        throw new IOException(file + " cannot be made executable");
      }
    }
  }
}
