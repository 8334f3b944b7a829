package programs.values;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Prints the fields of one object, and then the values that each name of a field was given. */
@SuppressWarnings("HidingField")
public final class Inherited {
  private static final Map<String, List<Integer>> WRITES = new TreeMap<>();

  static class Base {
    static int total;
    int count;

    void reset(int value) {
      count = value;
    }

    static void restart(int value) {
      total = value;
    }
  }

  static class Middle extends Base {}

  static class Sub extends Middle {
    int count;

    void add(int value) {
      total = value;
    }
  }

  static class Person {
    int age;

    void grow(int value) {
      age = value;
    }
  }

  static class Owner extends Person {}

  static class Breeder extends Owner {}

  static class Vet extends Person {}

  static class Visitor extends Person {}

  static int as(int value, String... names) {
    for (String name : names) {
      WRITES.computeIfAbsent(name, unused -> new ArrayList<>()).add(value);
    }
    return value;
  }

  static void look(Object object, Object other) {}

  static void run() throws ReflectiveOperationException {
    Sub sub = new Sub();
    // The first object that a write sees must not decide for the later ones.
    sub.reset(as(1, "Base.count", "Middle.count"));
    new Base().reset(as(2, "Base.count"));
    sub.count = as(3, "Sub.count");
    ((Middle) sub).count = as(4, "Base.count", "Middle.count");
    Base.class.getDeclaredField("count").setInt(sub, as(5, "Base.count", "Middle.count"));

    Base.restart(as(6, "Base.total", "Sub.total", "Middle.total"));
    sub.add(as(7, "Base.total", "Sub.total", "Middle.total"));
    Middle.total = as(8, "Base.total", "Sub.total", "Middle.total");

    new Owner().grow(as(9, "Person.age", "Owner.age", "Owner", "age,-Vet"));
    new Vet().grow(as(10, "Person.age", "Vet.age"));
    new Breeder().age = as(11, "Person.age", "Owner.age", "Owner", "Breeder.age", "age,-Vet");

    look(sub, new Visitor());
    System.out.println("Inherited.Base.count=" + ((Base) sub).count + " count=" + sub.count);
  }

  public static void main(String[] arguments) throws ReflectiveOperationException {
    run();
    WRITES.forEach((name, values) -> System.out.println(name + " " + values));
  }
}
