package bugs;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.HashSet;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.RepeatedTest;

/** Fails about every second time: a tie is broken by the order of a {@code HashSet}. */
class CarrierTest {
  static final class Offer {
    final String carrier;
    final int price;

    Offer(String carrier, int price) {
      this.carrier = carrier;
      this.price = price;
    }
  }

  static Offer cheapest(UUID parcel, Set<Offer> offers) {
    Offer best = null;
    for (Offer offer : offers) {
      if (best == null || offer.price < best.price) {
        best = offer;
      }
    }
    return best;
  }

  @RepeatedTest(30)
  void picksRail() {
    Set<Offer> offers = new HashSet<>();
    offers.add(new Offer("rail", 90));
    offers.add(new Offer("road", 90));
    assertEquals("rail", cheapest(UUID.randomUUID(), offers).carrier);
  }
}
