package screens.passing;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import screens.shop.ShopApp;
import screens.shop.Stock;

@SpringBootTest(classes = ShopApp.class)
class StatementsTest {
  @Autowired Stock stock;

  @Test
  void eachShelfIsReadByItself() {
    stock.reset(12);
    assertEquals(66, stock.total(12));
  }

  @Test
  void eachShelfIsWrittenByItself() {
    stock.addEmpty(11);
    stock.reset(1);
    assertEquals(0, stock.total(1));
  }

  @Test
  void oneShelfIsChanged() {
    stock.reset(3);
    assertEquals(1, stock.take("s2", 1));
  }
}
