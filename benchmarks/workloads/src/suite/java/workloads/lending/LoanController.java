package workloads.lending;

import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
class LoanController {
  private final Desk desk;

  LoanController(Desk desk) {
    this.desk = desk;
  }

  @PostMapping("/loans")
  Desk.Receipt lend(@RequestParam String isbn, @RequestParam String card) {
    return desk.lend(isbn, card);
  }

  @DeleteMapping("/loans/{id}")
  Desk.Receipt takeBack(@PathVariable long id) {
    return desk.takeBack(id);
  }
}
