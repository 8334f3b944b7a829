package workloads.service;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.springframework.stereotype.Service;

@Service
public class Orders {
  public record Line(String sku, int quantity, BigDecimal price) {}

  public record Order(long id, List<Line> lines, BigDecimal total) {}

  Order find(long id) {
    if (id < 0) {
      throw new IllegalArgumentException("no order " + id);
    }
    List<Line> lines = new ArrayList<>();
    BigDecimal total = BigDecimal.ZERO;
    for (int quantity = 1; quantity <= 10; quantity++) {
      Line line = line((id + quantity) % 1000, quantity);
      lines.add(line);
      total = total.add(line.price());
    }
    return new Order(id, lines, total);
  }

  void awaitWarehouse(long ms) throws InterruptedException {
    Thread.sleep(ms);
  }

  private Line line(long item, int quantity) {
    return new Line("item-" + item, quantity, BigDecimal.valueOf((99 + item) * quantity, 2));
  }
}
