package screens.failing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PricingTest {
  static final class Tier {
    private final int from;
    private int price;

    Tier(int from, int price) {
      this.from = from;
      this.price = price;
    }

    boolean covers(int quantity) {
      return quantity > from;
    }

    void halve() {
      price /= 2;
    }
  }

  static final class Tariff {
    private final List<Tier> tiers = new ArrayList<>();
    private final Map<String, Tier> byName = new HashMap<>();

    void add(String name, Tier tier) {
      tiers.add(tier);
      byName.put(name, tier);
    }

    Tier named(String name) {
      return byName.get(name);
    }

    Tier tierFor(int quantity) {
      Tier found = tiers.get(0);
      for (Tier tier : tiers) {
        if (tier.covers(quantity)) {
          found = tier;
        }
      }
      return found;
    }

    int total(int quantity) {
      return quantity * tierFor(quantity).price;
    }

    int sample(String name) {
      return priceOf(named(name));
    }

    private int priceOf(Tier tier) {
      return tier.price;
    }

    boolean offers(String name) {
      return name.length() < 6 && named(name) != null;
    }
  }

  private final Tariff tariff = new Tariff();

  @BeforeEach
  void fillTariff() {
    for (int step = 0; step < 80; step++) {
      tariff.add("tier" + step, new Tier(step * 10, 900 - step));
    }
  }

  // Shows: tierFor(quantity: 20) → *from=10, price=899*
  @Test
  void twentyReachTheThirdTier() {
    assertEquals(4500, tariff.total(5));
    assertEquals(20 * 898, tariff.total(20));
  }

  // Shows: halve()
  @Test
  void aSaleLeavesTheListPrice() {
    tariff.named("tier7").halve();
    for (int quantity = 1; quantity < 60; quantity++) {
      tariff.total(quantity);
    }
    assertThat(tariff.sample("tier7")).isEqualTo(893);
  }

  // Shows: named(name: "Tier3") → null
  @Test
  void namesHaveNoCase() {
    assertEquals(897, tariff.sample("Tier3"));
  }

  // Shows: sample(name: "tier1") → 899
  @Test
  void theFirstOfSeveralChecksIsFollowed() {
    assertAll(
        () -> assertEquals(900, tariff.sample("tier0")),
        () -> assertEquals(1, tariff.sample("tier1")),
        () -> assertEquals(2, tariff.sample("tier2")));
  }

  // Shows: (step: 1) → 0
  @Test
  void aStreamPassesAZero() {
    List.of(3, 1).stream().map(step -> step - 1).forEach(share -> tariff.total(10 / share));
  }

  // Shows: offers(name: "tier10") → false
  @Test
  void everyTierIsOffered() {
    for (int step = 0; step < 80; step++) {
      assertTrue(tariff.offers("tier" + step));
    }
  }
}
