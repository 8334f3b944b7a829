package programs.agents;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.lang.instrument.ClassDefinition;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.ref.WeakReference;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import net.bytebuddy.agent.ByteBuddyAgent;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import programs.ClassFiles;

/**
 * Its own agent. It takes the {@code calltape} command and then steps, and prints its label after
 * each. A step that it does not know is a subcommand for this JVM.
 */
public final class HotSwaps {
  private static final String LABEL = "programs.agents.HotSwaps$Label";
  private static Instrumentation instrumentation;

  static class Sign {}

  static final class Label extends Sign {
    static String text() {
      return "plain".concat("-").concat("broken");
    }
  }

  public static void premain(String argument, Instrumentation given) {
    instrumentation = given;
  }

  public static void main(String[] args) throws Exception {
    Label.text();
    for (String step : Arrays.asList(args).subList(1, args.length)) {
      List<String> words = new ArrayList<>(Arrays.asList(step.split(" ", -1)));
      switch (words.get(0)) {
        case "swap":
          instrumentation.redefineClasses(saying(Label.class, words.get(1)));
          break;
        case "fail-to-swap":
          failToSwap(words.get(1));
          break;
        case "swap-and-unload":
          requireGone(swapInOwnLoader(words.get(1)));
          break;
        case "retransform":
          instrumentation.retransformClasses(Label.class);
          break;
        case "attach-another":
          instrumentation = ByteBuddyAgent.install();
          break;
        case "decorate":
          instrumentation.addTransformer(new Decorator(), true);
          instrumentation.retransformClasses(Label.class, ClassReader.class, ClassWriter.class);
          break;
        default:
          words.add(1, new File("/proc/self").getCanonicalFile().getName());
          words.add(0, args[0]);
          run(words);
      }
      System.out.println(Label.text());
    }
  }

  private static void run(List<String> command) throws Exception {
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    if (builder.redirectOutput(new File("command.log")).start().waitFor() != 0) {
      throw new IllegalStateException(command + " failed");
    }
  }

  private static ClassDefinition saying(Class<?> label, String word) {
    return new ClassDefinition(label, replace(ClassFiles.read(LABEL), "broken", word));
  }

  /** The label itself is sound, but all of a swap fails with any of its classes. */
  static void failToSwap(String word) throws Exception {
    byte[] renamed = replace(ClassFiles.read(HotSwaps.class.getName()), "failToSwap", "newlyAdded");
    try {
      instrumentation.redefineClasses(
          saying(Label.class, word), new ClassDefinition(HotSwaps.class, renamed));
    } catch (UnsupportedOperationException expected) {
      instrumentation.retransformClasses(Sign.class);
    }
  }

  private static WeakReference<ClassLoader> swapInOwnLoader(String word) throws Exception {
    ClassFiles loader = new ClassFiles(null);
    loader.define(ClassFiles.read(Sign.class.getName()));
    instrumentation.redefineClasses(saying(loader.define(ClassFiles.read(LABEL)), word));
    return new WeakReference<>(loader);
  }

  private static void requireGone(WeakReference<ClassLoader> loader) {
    for (int tries = 0; tries < 20 && loader.get() != null; tries++) {
      System.gc();
    }
    if (loader.get() != null) {
      throw new IllegalStateException("the loader is kept alive");
    }
  }

  private static byte[] replace(byte[] classFile, String old, String ofSameLength) {
    return new String(classFile, ISO_8859_1).replace(old, ofSameLength).getBytes(ISO_8859_1);
  }

  /** Changes the label, and renumbers the constants of each class that is retransformed. */
  private static final class Decorator implements ClassFileTransformer {
    @Override
    public byte[] transform(
        ClassLoader loader, String name, Class<?> known, ProtectionDomain domain, byte[] bytes) {
      if (known == null || loader == null) {
        return null;
      }
      ClassWriter writer = new ClassWriter(0);
      for (int constant = 0; constant < 200; constant++) {
        writer.newConst(constant);
      }
      new ClassReader(known == Label.class ? replace(bytes, "plain", "fancy") : bytes)
          .accept(writer, 0);
      return writer.toByteArray();
    }
  }
}
