package suite.late;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** The first passes, the second fails in a call that it makes, and the third at its assertion. */
@TestMethodOrder(MethodOrderer.MethodName.class)
class LabelTest {
  @Test
  void aLabelHasItsYear() {
    assertEquals(2019, yearOf("Merlot 2019"));
  }

  @Test
  void blendsHaveNoYear() {
    String label = "Rosso";
    assertEquals(0, yearOf(label));
  }

  @Test
  void wordsAreOneSpaceApart() {
    String label = "Pinot " + " Noir";
    assertEquals("Pinot Noir", label);
  }

  static int yearOf(String label) {
    String[] words = label.split(" ");
    return Integer.parseInt(words[1]);
  }
}
