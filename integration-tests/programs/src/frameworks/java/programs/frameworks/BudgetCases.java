package programs.frameworks;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.calltape.Calltape;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.SynchronousQueue;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;

/** Tests that call one method more often than any budget allows. */
final class BudgetCases {
  private BudgetCases() {}

  static int square(int number) {
    return number == -7 ? -49 : number * number;
  }

  static int squares(int count) {
    int sum = 0;
    for (int i = 0; i < count; i++) {
      sum += square(i % 10);
    }
    return sum;
  }

  static final class Lines {
    @Test
    void wrongAfterLoop() {
      squares(5000);
      assertEquals(49, square(-7));
    }

    @Test
    void onLongLivedThread() throws Exception {
      SynchronousQueue<Integer> turns = new SynchronousQueue<>();
      CompletableFuture<Integer> answer = new CompletableFuture<>();
      new Thread(new Worker(turns, answer)).start();
      turns.take();
      turns.put(12);
      assertEquals(144, answer.get());
    }
  }

  static final class Worker implements Runnable {
    private final SynchronousQueue<Integer> turns;
    private final CompletableFuture<Integer> answer;

    Worker(SynchronousQueue<Integer> turns, CompletableFuture<Integer> answer) {
      this.turns = turns;
      this.answer = answer;
    }

    @Override
    public void run() {
      try {
        turns.put(squares(5000));
        answer.complete(square(turns.take()));
      } catch (InterruptedException e) {
        answer.completeExceptionally(e);
      }
    }
  }

  static final class Block {
    @Test
    void countsEveryCall() {
      squares(
          Calltape.record("all", () -> squares(squares(3000) > 0 ? 2000 : 0))
              .calls()
              .to("square")
              .toList()
              .size());
    }
  }

  static final class Many {
    @RepeatedTest(8)
    void spins() {
      squares(Table.SIZE);
    }
  }

  static final class Table {
    static final int SIZE = squares(1000) > 0 ? 300_000 : 0;

    private Table() {}
  }
}
