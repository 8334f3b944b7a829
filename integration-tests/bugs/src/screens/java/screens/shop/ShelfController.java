package screens.shop;

import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
class ShelfController {
  record Level(int left) {}

  private final Stock stock;

  ShelfController(Stock stock) {
    this.stock = stock;
  }

  @GetMapping("/shelves/{name}")
  Level level(@PathVariable String name) {
    return new Level(stock.left(name));
  }

  @PostMapping("/shelves/{name}/take")
  Level order(@PathVariable String name, @RequestParam int count) {
    return new Level(stock.take(name, count));
  }
}
