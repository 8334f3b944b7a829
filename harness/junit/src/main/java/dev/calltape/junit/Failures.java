package dev.calltape.junit;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Frameworks report one failure several times, in several wrappers, and often name no class. */
final class Failures {
  private static final int MOST_CAUSES = 20;
  private static final int MOST_REMEMBERED = 1000;

  private static final Pattern FRAMEWORK =
      Pattern.compile("(org\\.junit|junit|org\\.testng|org\\.gradle|org\\.apache\\.maven)\\..*");
  private static final Pattern JDK = Pattern.compile("(java|jdk|sun|com\\.sun)\\..*");

  /** The root causes of the latest failures. */
  private static final Queue<WeakReference<Throwable>> KNOWN = new ConcurrentLinkedQueue<>();

  private Failures() {}

  static void remember(@Nullable Throwable thrown) {
    if (thrown != null) {
      KNOWN.add(new WeakReference<>(rootOf(thrown)));
      if (KNOWN.size() > MOST_REMEMBERED) {
        KNOWN.poll();
      }
    }
  }

  /** Whether it is on the tape already. */
  @SuppressWarnings("ReferenceEquality")
  static boolean isKnown(@Nullable Throwable thrown) {
    Throwable root = thrown == null ? null : rootOf(thrown);
    return root != null && KNOWN.stream().anyMatch(known -> known.get() == root);
  }

  /** The class that a framework had called when that threw. */
  static String culpritOr(Throwable thrown, String otherwise) {
    for (Throwable cause : causesOf(thrown)) {
      StackTraceElement[] frames = cause.getStackTrace();
      boolean isInFramework = false;
      for (int index = frames.length - 1; index >= 0; index--) {
        String className = frames[index].getClassName();
        if (FRAMEWORK.matcher(className).matches()) {
          isInFramework = true;
        } else if (isInFramework && !JDK.matcher(className).matches()) {
          return className;
        }
      }
    }
    return otherwise;
  }

  /** Itself first. */
  static List<Throwable> causesOf(Throwable thrown) {
    List<Throwable> causes = new ArrayList<>();
    for (Throwable it = thrown; it != null && causes.size() < MOST_CAUSES; it = it.getCause()) {
      causes.add(it);
    }
    return causes;
  }

  private static Throwable rootOf(Throwable thrown) {
    List<Throwable> causes = causesOf(thrown);
    return causes.get(causes.size() - 1);
  }
}
