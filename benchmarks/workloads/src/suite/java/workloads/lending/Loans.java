package workloads.lending;

import java.time.LocalDate;
import java.util.List;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.Query;

interface Loans extends JpaRepository<Loan, Long> {
  long countByBookAndReturnedFalse(Book book);

  long countByCardAndReturnedFalse(String card);

  @Query(
      "select l from Loan l join fetch l.book where l.due < :day and not l.returned order by l.due")
  List<Loan> overdueOn(LocalDate day);
}
