package programs.values;

import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.Pageable;

/** Passes a library's object to own code and to the library, also after a deep call and a catch. */
public final class Paging {
  public static void main(String[] args) {
    for (int round = 0; round < 2; round++) {
      Pageable first = deep(100);
      try {
        PageRequest.of(-1, 5);
      } catch (IllegalArgumentException expected) {
        System.out.println(first.next().getPageNumber());
      }
    }
  }

  static Pageable deep(int depth) {
    return depth == 0 ? PageRequest.of(0, 5) : deep(depth - 1);
  }
}
