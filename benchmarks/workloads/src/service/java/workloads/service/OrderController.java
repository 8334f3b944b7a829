package workloads.service;

import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
public class OrderController {
  private final Orders orders;

  OrderController(Orders orders) {
    this.orders = orders;
  }

  /** A negative id throws. */
  @GetMapping("/orders/{id}")
  public Orders.Order order(@PathVariable long id, @RequestParam(defaultValue = "0") long waitMs)
      throws InterruptedException {
    if (waitMs > 0) {
      orders.awaitWarehouse(waitMs);
    }
    return orders.find(id);
  }
}
