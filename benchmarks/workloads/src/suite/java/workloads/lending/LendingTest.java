package workloads.lending;

import static org.assertj.core.api.Assertions.assertThat;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.delete;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.post;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.jsonPath;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.status;

import java.time.LocalDate;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.autoconfigure.web.servlet.AutoConfigureMockMvc;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.test.web.servlet.MockMvc;
import org.springframework.test.web.servlet.ResultActions;
import org.springframework.transaction.annotation.Transactional;

@SpringBootTest
@AutoConfigureMockMvc
@Transactional
class LendingTest {
  @Autowired MockMvc mvc;
  @Autowired Books books;
  @Autowired Loans loans;
  private Book rare;

  @BeforeEach
  void stock() {
    rare = books.save(new Book("1", "Tides", "The Society", 1));
    books.save(new Book("2", "Moss", "The Society", 9));
  }

  private ResultActions lend(String isbn, String card) throws Exception {
    return mvc.perform(post("/loans").param("isbn", isbn).param("card", card));
  }

  private long loanDue(LocalDate due) {
    return loans.save(new Loan(rare, "A", due)).id;
  }

  @Test
  void lendsForThreeWeeks() throws Exception {
    lend("1", "A").andExpect(jsonPath("$.due").value("2025-03-31"));
    assertThat(loans.countByCardAndReturnedFalse("A")).isEqualTo(1);
  }

  @Test
  void lendsNoUnknownBook() throws Exception {
    lend("3", "A").andExpect(status().isNotFound());
  }

  @Test
  void lendsTheLastCopyOnce() throws Exception {
    lend("1", "A").andExpect(status().isOk());
    lend("1", "B").andExpect(status().isConflict());
  }

  @Test
  void aCardFillsUp() throws Exception {
    for (int loan = 0; loan < Desk.MOST_LOANS; loan++) {
      lend("2", "A").andExpect(status().isOk());
    }
    lend("2", "A").andExpect(status().isForbidden());
    lend("2", "B").andExpect(status().isOk());
  }

  @Test
  void aReturnedCopyIsLentAgain() throws Exception {
    mvc.perform(delete("/loans/" + loanDue(LocalDate.of(2025, 3, 20)))).andExpect(status().isOk());
    lend("1", "B").andExpect(status().isOk());
  }

  @Test
  void aLoanEndsOnce() throws Exception {
    String path = "/loans/" + loanDue(LocalDate.of(2025, 3, 20));
    mvc.perform(delete(path)).andExpect(status().isOk());
    mvc.perform(delete(path)).andExpect(status().isNotFound());
  }

  @ParameterizedTest
  @CsvSource({"2025-03-11, 0", "2025-03-10, 0", "2025-03-09, 20", "2025-02-28, 200"})
  void eachLateDayCosts(LocalDate due, int cents) throws Exception {
    mvc.perform(delete("/loans/" + loanDue(due))).andExpect(jsonPath("$.fineCents").value(cents));
  }
}
