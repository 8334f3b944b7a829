package screens.passing;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SquaresTest {
  record Sku(int number) {}

  private static List<Sku> skus(int from, int count) {
    return new ArrayList<>(IntStream.range(from, from + count).mapToObj(Sku::new).toList());
  }

  static int missing(List<Sku> wanted, List<Sku> stocked) {
    return (int) wanted.stream().filter(sku -> !stocked.contains(sku)).count();
  }

  static int missingByHash(List<Sku> wanted, List<Sku> stocked) {
    var known = new HashSet<>(stocked);
    return (int) wanted.stream().filter(sku -> !known.contains(sku)).count();
  }

  static int roll(int seed) {
    return seed * 31 + 7;
  }

  @Test
  void searchesAListForEachItem() {
    assertEquals(300, missing(skus(0, 300), skus(1000, 300)));
  }

  @Test
  void searchesASet() {
    assertEquals(300, missingByHash(skus(0, 300), skus(1000, 300)));
  }

  @Test
  void visitsEachItemForEachWeek() {
    List<Sku> skus = skus(0, 100);
    assertEquals(
        52 * 4950,
        skus.stream()
            .mapToInt(sku -> IntStream.range(0, 52).map(week -> sku.number()).sum())
            .sum());
  }

  @Test
  void loopsAsOftenByChance() {
    int seed = skus(0, 100).size();
    for (int round = 0; round < 10_000; round++) {
      seed = roll(seed) % 1000;
    }
    assertEquals(0, seed / 1000);
  }
}
