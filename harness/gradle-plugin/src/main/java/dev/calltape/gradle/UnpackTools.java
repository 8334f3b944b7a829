package dev.calltape.gradle;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import org.gradle.api.DefaultTask;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.tasks.OutputDirectory;
import org.gradle.api.tasks.TaskAction;
import org.gradle.work.DisableCachingByDefault;

/**
 * Puts the agent, the test listeners and the {@code calltape} command where forked JVMs and people
 * can use them.
 */
@DisableCachingByDefault(because = "It only copies")
public abstract class UnpackTools extends DefaultTask {
  static final String AGENT = "calltape-agent.jar";
  static final String LISTENERS = "calltape-junit.jar";
  static final String COMMAND = File.separatorChar == '/' ? "calltape" : "calltape.exe";

  @OutputDirectory
  public abstract DirectoryProperty getDirectory();

  @TaskAction
  public void unpack() throws IOException {
    for (String name : Arrays.asList(AGENT, LISTENERS, COMMAND)) {
      File file = getDirectory().file(name).get().getAsFile();
      try (InputStream in = UnpackTools.class.getResourceAsStream("tools/" + name)) {
        if (in == null) {
          throw new IOException("this build of the Calltape plugin has no " + name);
        }
        Files.copy(in, file.toPath(), StandardCopyOption.REPLACE_EXISTING);
      }
      if (name.equals(COMMAND) && !file.setExecutable(true)) {
        throw new IOException(file + " cannot be made executable");
      }
    }
  }
}
