package programs;

/**
 * States, in the program itself, how a value must look on the tape. The harness checks each call.
 */
public final class Expect {
  private Expect() {}

  /** The text leaves out identities, and may leave out the type before an opening bracket. */
  public static void shows(Object value, String text) {}

  /** For values whose own {@code toString} is the reference. */
  public static void showsAsPrinted(Object... values) {
    for (Object value : values) {
      shows(value, value.toString());
    }
  }
}
