package till;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class TillIT {
  @Test
  void rings() {
    assertEquals("till", Till.class.getModule().getName());
    assertEquals(5, new Till().ring(5));
  }
}
