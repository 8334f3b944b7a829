package workloads.lending;

import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;

@Entity
class Book {
  @Id @GeneratedValue Long id;

  @Column(unique = true, nullable = false)
  String isbn;

  String title;
  String author;
  int copies;

  protected Book() {}

  Book(String isbn, String title, String author, int copies) {
    this.isbn = isbn;
    this.title = title;
    this.author = author;
    this.copies = copies;
  }
}
