package programs.values;

/** Passes 200,000 objects, among which some share an identity hash. It prints the hashes. */
public final class Identified {
  public static void main(String[] args) {
    StringBuilder hashes = new StringBuilder();
    for (int count = 0; count < 200_000; count++) {
      Object object = new Object();
      pass(object);
      hashes.append(Integer.toHexString(System.identityHashCode(object))).append('\n');
    }
    System.out.print(hashes);
  }

  static void pass(Object object) {}
}
