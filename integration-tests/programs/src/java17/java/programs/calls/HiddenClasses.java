package programs.calls;

import java.lang.invoke.MethodHandles;
import programs.ClassFiles;

/** No agent sees a hidden class, but what it calls is recorded, and its name has no address. */
public final class HiddenClasses {
  public static final class Task implements Runnable {
    @Override
    public void run() {
      called(this);
    }
  }

  public static void main(String[] args) throws ReflectiveOperationException {
    byte[] classFile = ClassFiles.read("programs.calls.HiddenClasses$Task");
    ((Runnable)
            MethodHandles.lookup()
                .defineHiddenClass(classFile, true)
                .lookupClass()
                .getConstructor()
                .newInstance())
        .run();
  }

  static void called(Object caller) {}
}
