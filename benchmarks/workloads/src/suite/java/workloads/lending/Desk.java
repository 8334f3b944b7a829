package workloads.lending;

import java.time.Clock;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.server.ResponseStatusException;

@Service
@Transactional
class Desk {
  static final int MOST_LOANS = 3;
  private static final int CENTS_A_DAY = 20;

  record Receipt(long loan, String title, LocalDate due, long fineCents) {}

  private final Books books;
  private final Loans loans;
  private final Clock clock;

  Desk(Books books, Loans loans, Clock clock) {
    this.books = books;
    this.loans = loans;
    this.clock = clock;
  }

  public Receipt lend(String isbn, String card) {
    Book book = books.findByIsbn(isbn).orElseThrow(Desk::notFound);
    if (loans.countByBookAndReturnedFalse(book) >= book.copies) {
      throw new ResponseStatusException(HttpStatus.CONFLICT, "all copies are out");
    }
    if (loans.countByCardAndReturnedFalse(card) >= MOST_LOANS) {
      throw new ResponseStatusException(HttpStatus.FORBIDDEN, "the card is full");
    }
    return receipt(loans.save(new Loan(book, card, LocalDate.now(clock).plusWeeks(3))));
  }

  public Receipt takeBack(long id) {
    Loan loan = loans.findById(id).filter(it -> !it.returned).orElseThrow(Desk::notFound);
    loan.returned = true;
    return receipt(loan);
  }

  private Receipt receipt(Loan loan) {
    long daysLate = Math.max(0, ChronoUnit.DAYS.between(loan.due, LocalDate.now(clock)));
    return new Receipt(loan.id, loan.book.title, loan.due, daysLate * CENTS_A_DAY);
  }

  static ResponseStatusException notFound() {
    return new ResponseStatusException(HttpStatus.NOT_FOUND);
  }
}
