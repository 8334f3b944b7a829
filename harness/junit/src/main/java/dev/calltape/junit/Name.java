package dev.calltape.junit;

/** What a test or container is called. */
final class Name {
  private static final String NESTING = " > ";

  final String id;
  final String displayName;
  final String className;
  final String method;

  /** The containers between its class and itself. */
  final String within;

  Name(String id, String displayName, String className, String method, String within) {
    this.id = id;
    this.displayName = displayName;
    this.className = className;
    this.method = method;
    this.within = within;
  }

  static Name ofClass(String className) {
    String simpleName = className.substring(className.lastIndexOf('.') + 1);
    return new Name(className, simpleName, className, "", "");
  }

  /**
   * What a child is within. Spock's and JUnit 4's parameterized tests repeat their parent's name.
   */
  String around(String child) {
    if (child.startsWith(displayName + " [")
        || (displayName.startsWith("[") && child.endsWith(displayName))) {
      return within;
    }
    return within.isEmpty() ? displayName : within + NESTING + displayName;
  }
}
