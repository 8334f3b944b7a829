package library;

import java.io.IOException;

/** The code that the tests record. */
final class Shop {
  enum Size {
    LARGE
  }

  static final class Item {
    final int id;

    Item(int id) {
      this.id = id;
    }
  }

  private Shop() {}

  static int checkout(int... ids) {
    int total = 0;
    for (int id : ids) {
      try {
        total += findById(id).id;
      } catch (IllegalArgumentException unknown) {
        log(unknown.getMessage());
      }
    }
    return total;
  }

  static Item findById(int id) {
    if (id < 0) {
      throw new IllegalArgumentException("no item " + id, new IOException("cause"));
    }
    return new Item(id);
  }

  static void findByName(String name) {}

  static void log(Object anything) {}
}
