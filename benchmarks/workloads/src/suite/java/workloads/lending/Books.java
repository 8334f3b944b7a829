package workloads.lending;

import java.util.Optional;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.Pageable;
import org.springframework.data.jpa.repository.JpaRepository;

interface Books extends JpaRepository<Book, Long> {
  Optional<Book> findByIsbn(String isbn);

  Page<Book> findByTitleContainingIgnoreCase(String part, Pageable page);
}
