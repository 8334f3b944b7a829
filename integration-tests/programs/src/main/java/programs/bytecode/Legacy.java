package programs.bytecode;

import java.lang.reflect.Field;

/** Each member mentions two classes that the JVM need not load to verify it, or to run it. */
@SuppressWarnings({"UnusedVariable", "AssignmentExpression"})
public final class Legacy extends Exception {
  static class Returned {}

  static class AlsoReturned {}

  static class Local {}

  static class NextLocal {}

  static class Parameter {}

  static class Assigned extends Parameter {}

  static class BeforeSuper {}

  static class AssignedBeforeSuper extends BeforeSuper {}

  static class AfterSuper {}

  static class AssignedAfterSuper extends AfterSuper {}

  static class Written {}

  static class AlsoWritten {}

  static class Reflected {}

  static class AlsoReflected {}

  static Written written;
  static AlsoWritten alsoWritten;

  private Legacy(Object none, BeforeSuper before, AfterSuper after) {
    super(String.valueOf(before = (AssignedBeforeSuper) none));
    if (none == null) {
      after = (AssignedAfterSuper) none;
      return;
    }
  }

  public static String run() throws IllegalAccessException {
    writes(null);
    reflects(null, null, null);
    return returns(null) + " " + locals(null) + " " + assigns(null, null) + " " + made();
  }

  static String made() {
    return new Legacy(null, null, null).getMessage();
  }

  static Object returns(Object none) {
    if (none == null) {
      return (Returned) none;
    }
    return (AlsoReturned) none;
  }

  static long locals(Object none) {
    if (none == null) {
      Local local = (Local) none;
      return 1;
    }
    NextLocal next = (NextLocal) none;
    return 2;
  }

  static int assigns(Object none, Parameter parameter) {
    parameter = (Assigned) none;
    return 3;
  }

  static void writes(Object none) {
    if (none == null) {
      written = (Written) none;
    } else {
      alsoWritten = (AlsoWritten) none;
    }
  }

  static void reflects(Field field, Reflected one, AlsoReflected other)
      throws IllegalAccessException {
    if (one != null) {
      field.set(one, other);
    } else if (other != null) {
      field.set(other, one);
    } else {
      return;
    }
    writes(null);
  }
}
