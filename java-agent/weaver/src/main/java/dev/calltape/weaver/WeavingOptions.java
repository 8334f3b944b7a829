package dev.calltape.weaver;

import java.util.function.Predicate;

/** All that decides the result of weaving, besides the class. */
public final class WeavingOptions {
  final String probe;
  final String busyProbe;
  final String steps;
  final String loopSteps;
  final String loops;
  final String hooks;
  private final int flags;
  private final Predicate<String> hasRecordedFields;

  /**
   * Class names are internal ones, such as {@code java/lang/CalltapeProbe}. The native library's
   * {@code choice.rs} explains the flags.
   */
  public WeavingOptions(
      String probe, int flags, String hooks, Predicate<String> hasRecordedFields) {
    this.hooks = hooks;
    this.probe = probe;
    busyProbe = probeClass("BusyProbe");
    steps = probeClass("Steps");
    loopSteps = probeClass("LoopSteps");
    loops = probeClass("Loops");
    this.flags = flags;
    this.hasRecordedFields = hasRecordedFields;
  }

  /** Such as {@code Tasks}. */
  String probeClass(String simpleName) {
    return probe.substring(0, probe.length() - "Probe".length()) + simpleName;
  }

  /** The class that has this method of the probe. */
  String classOf(String probeMethod) {
    boolean isFrequent =
        probeMethod.equals("enter") || probeMethod.equals("exit") || probeMethod.equals("wrote");
    return isFrequent && has(Shared.BUSY) ? busyProbe : probe;
  }

  boolean has(int flag) {
    return (flags & flag) != 0;
  }

  boolean probesWritesTo(String owner) {
    return has(Shared.ALL_WRITES)
        ? !owner.startsWith("java/")
        : has(Shared.LISTED_WRITES) && hasRecordedFields.test(owner);
  }
}
