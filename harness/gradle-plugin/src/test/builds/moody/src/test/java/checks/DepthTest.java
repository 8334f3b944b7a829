package checks;

import static org.junit.Assert.assertEquals;

import org.junit.Test;

public class DepthTest {
  @Test
  public void fitsThePlainStack() {
    assertEquals(8_500, Depth.of(8_500));
  }
}
