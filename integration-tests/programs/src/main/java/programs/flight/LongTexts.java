package programs.flight;

/** Makes 3,000 calls that each throw with a message of 8,000 characters. */
public final class LongTexts {
  static void refuse(String reason) {
    throw new IllegalStateException(reason);
  }

  public static void main(String[] args) {
    String text = new String(new char[8000]).replace('\0', 'a');
    int refusals = 0;
    while (refusals < 3000) {
      try {
        refuse(text);
      } catch (IllegalStateException e) {
        refusals++;
      }
    }
  }
}
