package workloads.lending;

import static org.assertj.core.api.Assertions.assertThat;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.post;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.jsonPath;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.status;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.autoconfigure.web.servlet.AutoConfigureMockMvc;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.http.MediaType;
import org.springframework.test.web.servlet.MockMvc;
import org.springframework.test.web.servlet.ResultActions;
import org.springframework.transaction.annotation.Transactional;

@SpringBootTest
@AutoConfigureMockMvc
@Transactional
class CatalogueTest {
  @Autowired MockMvc mvc;
  @Autowired Books books;

  @BeforeEach
  void stock() {
    for (int number = 10; number < 22; number++) {
      String subject = number % 3 == 0 ? "Tides " : "Moss ";
      books.save(new Book("97800000000" + number, subject + number, "The Society", 1));
    }
  }

  private ResultActions add(String isbn, String title, int copies) throws Exception {
    String json = "{\"isbn\": \"%s\", \"title\": \"%s\", \"author\": \"Unknown\", \"copies\": %d}";
    return mvc.perform(
        post("/books")
            .contentType(MediaType.APPLICATION_JSON)
            .content(json.formatted(isbn, title, copies)));
  }

  @ParameterizedTest
  @CsvSource({"'', 0, 5", "'', 2, 2", "'', 3, 0", "tides, 0, 4", "MOSS, 1, 3", "ferns, 0, 0"})
  void searchesAPageAtATime(String title, int page, int found) throws Exception {
    mvc.perform(get("/books").param("title", title).param("page", String.valueOf(page)))
        .andExpect(jsonPath("$.length()").value(found));
  }

  @Test
  void findsByIsbn() throws Exception {
    mvc.perform(get("/books/9780000000012")).andExpect(jsonPath("$.title").value("Tides 12"));
  }

  @Test
  void lacksAnUnknownIsbn() throws Exception {
    mvc.perform(get("/books/9780000000099")).andExpect(status().isNotFound());
  }

  @Test
  void addsABook() throws Exception {
    add("9780000000030", "Ferns", 2).andExpect(status().isCreated());
    assertThat(books.count()).isEqualTo(13);
  }

  @ParameterizedTest
  @CsvSource({
    "978, Ferns, 1, 400",
    "9780000000030, ' ', 1, 400",
    "9780000000030, Ferns, 0, 400",
    "9780000000010, Ferns, 1, 409"
  })
  void refusesABadEntry(String isbn, String title, int copies, int refusal) throws Exception {
    add(isbn, title, copies).andExpect(status().is(refusal));
    assertThat(books.count()).isEqualTo(12);
  }
}
