package workloads.lending;

import jakarta.validation.Valid;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.Pattern;
import jakarta.validation.constraints.Positive;
import java.util.List;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.Sort;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

@RestController
class BookController {
  record Entry(
      @Pattern(regexp = "\\d{13}") String isbn,
      @NotBlank String title,
      @NotBlank String author,
      @Positive int copies) {
    static Entry of(Book book) {
      return new Entry(book.isbn, book.title, book.author, book.copies);
    }
  }

  private final Books books;

  BookController(Books books) {
    this.books = books;
  }

  @GetMapping("/books")
  List<Entry> search(
      @RequestParam(defaultValue = "") String title, @RequestParam(defaultValue = "0") int page) {
    PageRequest request = PageRequest.of(page, 5, Sort.by("title"));
    return books.findByTitleContainingIgnoreCase(title, request).map(Entry::of).getContent();
  }

  @GetMapping("/books/{isbn}")
  Entry get(@PathVariable String isbn) {
    return books.findByIsbn(isbn).map(Entry::of).orElseThrow(Desk::notFound);
  }

  @PostMapping("/books")
  @ResponseStatus(HttpStatus.CREATED)
  Entry add(@Valid @RequestBody Entry entry) {
    if (books.findByIsbn(entry.isbn()).isPresent()) {
      throw new ResponseStatusException(HttpStatus.CONFLICT);
    }
    return Entry.of(
        books.save(new Book(entry.isbn(), entry.title(), entry.author(), entry.copies())));
  }
}
