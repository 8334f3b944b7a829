package dev.calltape.agent;

import java.lang.instrument.Instrumentation;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Defines classes in {@code java.lang} on JDK 9 and later. The package is opened to this throwaway
 * loader's module alone: the agent's own module is the class path's too, and the application must
 * not gain access.
 */
final class JavaLangDefiner extends ClassLoader implements Consumer<MethodHandles.Lookup> {
  static final String HELPER_CLASS_FILE = "dev/calltape/agent/JavaLangDefiner$Helper.class";

  private MethodHandles.@Nullable Lookup helperLookup;

  private JavaLangDefiner() {
    super(null);
  }

  static void define(
      List<byte[]> classFiles, byte[] helperClassFile, Instrumentation instrumentation)
      throws ReflectiveOperationException {
    JavaLangDefiner loader = new JavaLangDefiner();
    Map<String, Set<Module>> opens = Map.of("java.lang", Set.of(loader.getUnnamedModule()));
    instrumentation.redefineModule(
        Object.class.getModule(), Set.of(), Map.of(), opens, Set.of(), Map.of());
    Class<?> helper = loader.defineClass(null, helperClassFile, 0, helperClassFile.length);
    Class.forName(helper.getName(), true, loader);
    MethodHandles.Lookup javaLang =
        MethodHandles.privateLookupIn(Object.class, Objects.requireNonNull(loader.helperLookup));
    for (byte[] classFile : classFiles) {
      javaLang.defineClass(classFile);
    }
  }

  @Override
  public void accept(MethodHandles.Lookup lookup) {
    helperLookup = lookup;
  }

  /**
   * Hands its lookup to its loader when it is initialised, which is quicker than a reflective call.
   */
  static final class Helper {
    static {
      @SuppressWarnings("unchecked")
      Consumer<MethodHandles.Lookup> loader =
          (Consumer<MethodHandles.Lookup>) Helper.class.getClassLoader();
      Objects.requireNonNull(loader).accept(MethodHandles.lookup());
    }

    private Helper() {}
  }
}
