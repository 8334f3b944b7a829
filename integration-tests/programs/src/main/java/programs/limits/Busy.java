package programs.limits;

/** Makes as many rounds of 1,000 calls as its argument says, with values that do not compress. */
public final class Busy {
  public static void main(String[] args) {
    long state = 1;
    for (int round = Integer.parseInt(args[0]); round > 0; round--) {
      state = round(state);
    }
    System.out.println(state);
  }

  static long round(long state) {
    for (int call = 1; call < 1000; call++) {
      state = scramble(state);
    }
    return state;
  }

  static long scramble(long state) {
    return state * 6364136223846793005L + 1;
  }
}
