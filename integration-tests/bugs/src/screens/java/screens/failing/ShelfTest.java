package screens.failing;

import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.post;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.jsonPath;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.status;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.autoconfigure.web.servlet.AutoConfigureMockMvc;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.test.web.servlet.MockMvc;
import screens.shop.ShopApp;
import screens.shop.Stock;

@SpringBootTest(classes = ShopApp.class)
@AutoConfigureMockMvc
class ShelfTest {
  @Autowired MockMvc mvc;
  @Autowired Stock stock;

  @BeforeEach
  void fillShelves() {
    stock.reset(12);
  }

  // Shows: SQL select * from shelf *
  @Test
  void findsAShelfInAnyCase() throws Exception {
    mvc.perform(get("/shelves/s3")).andExpect(status().isOk());
    mvc.perform(get("/shelves/S3")).andExpect(status().isOk());
  }

  // Shows: take(*count: 9) → -4
  @Test
  void nothingIsLeftAfterTakingTooMuch() throws Exception {
    mvc.perform(post("/shelves/s5/take").param("count", "9"))
        .andExpect(status().isOk())
        .andExpect(jsonPath("$.left").value(0));
  }
}
