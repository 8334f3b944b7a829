package workloads.lending;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.LocalDate;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.autoconfigure.orm.jpa.DataJpaTest;
import org.springframework.boot.test.autoconfigure.orm.jpa.TestEntityManager;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.data.domain.PageRequest;

@DataJpaTest(showSql = false)
class RepositoriesTest {
  private static final LocalDate FIRST = LocalDate.of(2025, 3, 1);

  @Autowired TestEntityManager entities;
  @Autowired Books books;
  @Autowired Loans loans;
  private Book tides;

  @BeforeEach
  void stock() {
    tides = entities.persist(new Book("1", "Tides", "The Society", 9));
    entities.persist(new Book("2", "Spring Tides", "The Society", 1));
    for (int day = 0; day < 6; day++) {
      entities.persist(new Loan(tides, day < 4 ? "A" : "B", FIRST.plusDays(day))).returned =
          day == 0;
    }
    entities.flush();
    entities.clear();
  }

  @ParameterizedTest
  @CsvSource({"0, 0", "2, 1", "4, 3", "30, 5"})
  void findsWhatIsOverdue(int days, int overdue) {
    assertThat(loans.overdueOn(FIRST.plusDays(days)))
        .hasSize(overdue)
        .allMatch(loan -> loan.book.title.equals("Tides"));
  }

  @ParameterizedTest
  @CsvSource({"A, 3", "B, 2", "C, 0"})
  void countsACardsOpenLoans(String card, int open) {
    assertThat(loans.countByCardAndReturnedFalse(card)).isEqualTo(open);
  }

  @Test
  void countsABooksOpenLoans() {
    assertThat(loans.countByBookAndReturnedFalse(tides)).isEqualTo(5);
  }

  @Test
  void aPageKnowsTheTotal() {
    assertThat(books.findByTitleContainingIgnoreCase("tid", PageRequest.of(0, 1)).getTotalPages())
        .isEqualTo(2);
  }

  @Test
  void aChangeIsFlushed() {
    books.findByIsbn("2").orElseThrow().copies = 4;
    entities.flush();
    entities.clear();
    assertThat(books.findByIsbn("2").orElseThrow().copies).isEqualTo(4);
  }

  @Test
  void anIsbnIsUnique() {
    assertThatThrownBy(() -> books.saveAndFlush(new Book("1", "Moss", "The Society", 1)))
        .isInstanceOf(DataIntegrityViolationException.class);
  }

  @Test
  void aLentBookStays() {
    books.deleteAllInBatch(books.findByIsbn("2").stream().toList());
    assertThatThrownBy(books::deleteAllInBatch).isInstanceOf(DataIntegrityViolationException.class);
  }
}
