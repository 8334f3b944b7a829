import dev.calltape.Calltape;
import dev.calltape.Recording;

/** Records blocks in a JVM that was started without the agent. */
public final class HasNoFlag {
  static int total;
  static int visits;

  static void add(int price) {
    total += price;
  }

  public static void main(String[] args) {
    Recording block = Calltape.record("first", () -> add(5));
    System.out.println(block.calls().to("add").single().argument(0).asInt());
    System.out.println(block.writes("HasNoFlag.total").single().getValue().asInt());
    try (Recording own = Calltape.record("second")) {
      visits++;
      own.writes("HasNoFlag.total").assertNone();
      own.writes(HasNoFlag.class, "visits").assertNone();
    } catch (AssertionError refusal) {
      System.out.println(refusal.getMessage());
    }
  }
}
