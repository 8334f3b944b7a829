package screens.shop;

import java.util.Optional;
import org.springframework.data.jpa.repository.JpaRepository;

interface Shelves extends JpaRepository<Shelf, Long> {
  Optional<Shelf> findByName(String name);
}
