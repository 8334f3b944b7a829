package dev.calltape.weaver;

import java.util.function.Predicate;

/** All that decides the result of weaving, besides the class. */
public final class WeavingOptions {
  /** Without it a class gets its hooks alone. */
  public static final int PROBES = 1;

  public static final int CONSTRUCTORS = 1 << 1;
  public static final int LAMBDAS = 1 << 2;
  public static final int STATIC_BLOCKS = 1 << 3;

  /** Probe the calls of {@code Field}'s setters, and each {@link IndirectWrite}. */
  public static final int REFLECTIVE_WRITES = 1 << 4;

  /** Probe every field write that this class makes. */
  public static final int ALL_WRITES = 1 << 5;

  /** Probe its writes to the classes that {@code hasRecordedFields} accepts. */
  public static final int LISTED_WRITES = 1 << 6;

  final String probe;
  final String hooks;
  private final int flags;
  private final Predicate<String> hasRecordedFields;

  /** Class names are internal ones, such as {@code java/lang/CalltapeProbe}. */
  public WeavingOptions(
      String probe, int flags, String hooks, Predicate<String> hasRecordedFields) {
    this.hooks = hooks;
    this.probe = probe;
    this.flags = flags;
    this.hasRecordedFields = hasRecordedFields;
  }

  /** Such as {@code Tasks}. */
  String probeClass(String simpleName) {
    return probe.substring(0, probe.length() - "Probe".length()) + simpleName;
  }

  boolean has(int flag) {
    return (flags & flag) != 0;
  }

  boolean probesWritesTo(String owner) {
    return has(ALL_WRITES)
        ? !owner.startsWith("java/")
        : has(LISTED_WRITES) && hasRecordedFields.test(owner);
  }
}
