package screens.shop;

import java.util.stream.IntStream;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.server.ResponseStatusException;

@Service
public class Stock {
  private final Shelves shelves;

  Stock(Shelves shelves) {
    this.shelves = shelves;
  }

  @Transactional
  public void reset(int count) {
    shelves.deleteAll();
    for (int number = 0; number < count; number++) {
      Shelf shelf = new Shelf();
      shelf.name = "s" + number;
      shelf.items = number;
      shelves.save(shelf);
    }
  }

  /** Each shelf is written in a transaction of its own. */
  public void addEmpty(int count) {
    for (int number = 0; number < count; number++) {
      shelves.save(new Shelf());
    }
  }

  public int left(String name) {
    return shelf(name).items;
  }

  @Transactional
  public int take(String name, int count) {
    return shelf(name).take(count);
  }

  /** Each shelf is read in a transaction of its own. */
  public int total(int count) {
    return IntStream.range(0, count).map(number -> left("s" + number)).sum();
  }

  private Shelf shelf(String name) {
    return shelves
        .findByName(name)
        .orElseThrow(() -> new ResponseStatusException(HttpStatus.NOT_FOUND));
  }
}
