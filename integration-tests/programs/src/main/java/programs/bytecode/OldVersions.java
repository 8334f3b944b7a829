package programs.bytecode;

import java.util.Set;
import java.util.TreeSet;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import programs.ClassFiles;

/** Runs {@link Legacy} as old compilers would have made it, and prints what that has loaded. */
public final class OldVersions extends ClassFiles {
  private static final int MAJOR_VERSION_OFFSET = 7;

  private final Set<String> loaded = new TreeSet<>();

  private OldVersions() {
    super(null);
  }

  public static void main(String[] args) throws ReflectiveOperationException {
    for (int version : new int[] {Opcodes.V1_2, Opcodes.V1_5, Opcodes.V1_6}) {
      ClassWriter writer = new ClassWriter(0);
      new ClassReader(read("programs.bytecode.Legacy")).accept(writer, ClassReader.SKIP_FRAMES);
      byte[] classFile = writer.toByteArray();
      classFile[MAJOR_VERSION_OFFSET] = (byte) version;
      OldVersions loader = new OldVersions();
      Object result = loader.define(classFile).getMethod("run").invoke(null);
      System.out.println(result + " " + loader.loaded);
    }
  }

  @Override
  protected Class<?> findClass(String name) {
    loaded.add(name);
    return define(read(name));
  }
}
