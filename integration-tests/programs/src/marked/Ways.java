import java.util.stream.IntStream;

/** Takes a case and a number. The number is no argument, so that the calls of two runs match. */
public class Ways {
  static int number;
  static int total;

  public static void main(String[] args) {
    number = Integer.parseInt(args[1]);
    run(args[0]);
  }

  static void run(String name) {
    switch (name) {
      case "price":
        price();
        break;
      case "notify":
        notifyAndBook();
        break;
      case "parse":
        parse();
        break;
      case "retry":
        retry();
        break;
      case "search":
        search();
        break;
      case "late":
        refuse();
        break;
      default:
        halt();
    }
  }

  static int price() {
    int price = 100; // list price
    if (number > 10) { // is bulk
      price -= 10; // discount
    }
    return price; // priced
  }

  static void notifyAndBook() {
    IntStream.range(0, number).forEach(Ways::early);
    if (number > 1) { // is many
      warn(); // warn
      total = 5;
    }
    book(number > 1 ? 2 : 1); // book
  }

  static int parse() {
    try {
      int share = 12 / (number % 10); // divide
      return Integer.parseInt(number > 20 ? "x" : "1") + share; // convert
    } catch (ArithmeticException e) { // no share
      return -number;
    }
  }

  static boolean retry() {
    int tries = 0;
    while (tries < number) {
      tries++;
    }
    return true;
  }

  static int search() {
    int index = 0;
    while (index < number % 1000) { // search
      index++; // step
    }
    if (number > 1000) { // is far
      return -1; // far
    }
    return index; // near
  }

  static void refuse() {
    for (int round = 0; round < 3; round++) {
      try {
        check(round);
      } catch (IllegalStateException expected) {
        return;
      }
    }
  }

  static void check(int round) {
    if (round == 2) {
      throw number > 1 ? new IllegalStateException("many") : new IllegalStateException("one");
    }
  }

  static int halt() {
    int left = number;
    stopIfOne();
    return left > 1 ? 1 : 0;
  }

  static void stopIfOne() {
    if (number == 1) {
      Runtime.getRuntime().halt(0);
    }
  }

  static void early(int index) {}

  static void warn() {}

  static void book(int count) {}
}
