package screens.failing;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ImportTest {
  record Importer(ExecutorService pool) {
    List<Future<Integer>> start(List<String> lines) {
      return lines.stream().map(line -> pool.submit(() -> weigh(line))).toList();
    }

    int weigh(String line) {
      return grams(line.substring(line.indexOf('=') + 1));
    }

    private int grams(String text) {
      return Integer.parseInt(text);
    }

    int total(List<Future<Integer>> weights) throws Exception {
      int total = 0;
      for (Future<Integer> weight : weights) {
        total += weight.get();
      }
      return total;
    }
  }

  private final ExecutorService pool = Executors.newFixedThreadPool(2);

  @AfterEach
  void stopPool() {
    pool.shutdown();
  }

  // Shows: grams(text: "2kg") threw NumberFormatException*
  @Test
  void sumsAllWeights() throws Exception {
    List<String> lines = new ArrayList<>();
    for (int item = 0; item < 50; item++) {
      lines.add("item" + item + "=" + (item == 23 ? "2kg" : "40"));
    }
    Importer importer = new Importer(pool);
    assertEquals(3960, importer.total(importer.start(lines)));
  }
}
