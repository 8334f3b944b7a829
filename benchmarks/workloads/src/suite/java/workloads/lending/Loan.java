package workloads.lending;

import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import java.time.LocalDate;

@Entity
class Loan {
  @Id @GeneratedValue Long id;

  @ManyToOne(optional = false)
  Book book;

  String card;
  LocalDate due;
  boolean returned;

  protected Loan() {}

  Loan(Book book, String card, LocalDate due) {
    this.book = book;
    this.card = card;
    this.due = due;
  }
}
