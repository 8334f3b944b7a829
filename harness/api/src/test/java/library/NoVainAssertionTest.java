package library;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.calltape.Calls;
import dev.calltape.Calltape;
import dev.calltape.Gap;
import dev.calltape.Recording;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

// Work that nobody waits for is the subject.
@SuppressWarnings("FutureReturnValueIgnored")
class NoVainAssertionTest {
  interface Mailer {
    void send(String to);

    void cancel();
  }

  static class SmtpMailer implements Mailer {
    @Override
    public void send(String to) {}

    @Override
    public void cancel() {}
  }

  static class Base {
    void save() {}

    static void connect() {}
  }

  static class Orders extends Base {}

  static class Invoices extends Base {}

  interface Alarm {
    void ring();
  }

  static class Pager {
    void page() {}
  }

  private final ScheduledExecutorService pool = Executors.newScheduledThreadPool(1);

  @AfterEach
  void endPool() {
    pool.shutdownNow();
  }

  private static Calls mailAndSave() {
    Calltape.Block block =
        () -> {
          new SmtpMailer().send("ada");
          new Orders().save();
          Orders.connect();
          new Invoices();
          Thread.sleep(1);
        };
    return Calltape.record("mail", block).calls();
  }

  @Test
  void aMethodGoesByItsSupertypesAndItsHeirs() {
    Calls calls = mailAndSave();
    calls.to("Mailer.send").assertCount(1);
    calls.to(Mailer.class, "send").assertCount(1);
    calls.to("Orders.save").assertCount(1);
    calls.to("Base.save").assertCount(1);
    calls.to("Invoices.save").assertNone();
    calls.to("Mailer.cancel").assertNone();
    calls.to("cancel").assertNone();
  }

  @Test
  void aNameThatCouldMatchNoCallIsRefused() {
    Calls calls = mailAndSave();
    assertThatThrownBy(calls.to("Mailre.send")::assertNone)
        .isInstanceOf(AssertionError.class)
        .hasMessageEndingWith("did you mean library.NoVainAssertionTest$Mailer.send?");
    assertThatThrownBy(calls.to("Mailer.cancel, SmtpMailer.sned")::count)
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining("did you mean library.NoVainAssertionTest$SmtpMailer.send");
    assertThatThrownBy(calls.under("Thread.sleep")::assertNone)
        .hasMessageEndingWith("means java.lang.Thread.sleep, whose calls are not recorded.");
    assertThatThrownBy(calls.to(Thread.class, "sleep")::assertNone)
        .hasMessageContaining("not recorded");
    assertThatThrownBy(calls.to("Orders.hashCode")::assertNone)
        .hasMessageContaining("java.lang.Object.hashCode");
    assertThatThrownBy(calls.to("Orders.connect")::assertNone)
        .hasMessageContaining("no method of a loaded class matches");
    assertThatThrownBy(calls.to("a b")::count).isInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void aClassStandsForWhatWasNeverLoaded() {
    Calls calls = mailAndSave();
    assertThatThrownBy(calls.to("NeverLoaded.buzz")::assertNone)
        .hasMessageContaining("to(Cart.class");
    calls.to(Pager.class, "page").assertNone();
    calls.to(PreparedStatement.class, "executeQuery").assertNone();
    assertThatThrownBy(() -> calls.to(Pager.class, "pgae")).hasMessageEndingWith("it has [page]");
  }

  @Test
  void aLambdaMayHaveBeenTheImplementation() {
    Alarm alarm = () -> {};
    Calls rings = Calltape.record("ring", alarm::ring).calls().to("Alarm.ring");
    assertThatThrownBy(rings::assertNone).hasMessageContaining("a lambda in library.");
    assertThat(rings.getGaps()).extracting(Gap::getKind).contains(Gap.Kind.UNWOVEN);
  }

  @Test
  void codeThatIsNotWovenMayHaveRunSqlOrWrittenAField() throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:h2:mem:")) {
      Calltape.Block block =
          () -> connection.createStatement().execute("select " + new Shop.Item(1).id);
      Recording query = Calltape.record("query", block);
      assertThatThrownBy(query.sql()::assertNone).hasMessageContaining("org.h2.jdbc.");
      assertThatThrownBy(() -> query.writes("Item.id").assertCount(1))
          .hasMessageContaining("packages=library");
      query.writes("Item.id").soFar().assertCount(1);
    }
  }

  @Test
  void workThatWasHandedOffIsWaitedFor() {
    Runnable log = () -> Shop.log("late");
    Calltape.Block block =
        () -> {
          pool.schedule(log, 200, TimeUnit.MILLISECONDS);
          pool.schedule(
              () -> pool.schedule(log, 200, TimeUnit.MILLISECONDS), 200, TimeUnit.MILLISECONDS);
          CompletableFuture.supplyAsync(() -> 1, pool).thenApply(String::valueOf).thenRun(log);
          new Thread(() -> pool.schedule(log, 500, TimeUnit.MILLISECONDS)).start();
        };
    Calls logs = Calltape.record("late", block).calls().to("Shop.log");
    assertThat(logs.count()).isEqualTo(4);
    assertThat(logs.getGaps()).extracting(Gap::getKind).doesNotContain(Gap.Kind.UNFINISHED);
  }

  @Test
  void workThatStaysOpenFailsAnAssertion() {
    // It runs, but only in the JDK's code.
    CountDownLatch never = new CountDownLatch(1);
    CompletableFuture<Void> blocked = new CompletableFuture<>();
    Calls running = Calltape.record("running", () -> pool.execute(blocked::join)).calls();
    Calls queued = Calltape.record("queued", () -> pool.execute(never::countDown)).calls();
    Calls staged = Calltape.record("staged", () -> blocked.thenRun(never::countDown)).calls();
    for (Calls calls : new Calls[] {running, queued, staged}) {
      assertThatThrownBy(calls.thatThrew().waitingAtMost(Duration.ofMillis(50))::assertNone)
          .isInstanceOf(AssertionError.class)
          .hasMessageContaining("handed off has not ended after 50 ms");
      calls.thatThrew().soFar().assertNone();
    }
    blocked.complete(null);
    for (Calls calls : new Calls[] {running, queued, staged}) {
      calls.thatThrew().assertNone();
    }
  }

  @Test
  void onlyWorkThatTheBlockItselfLeftOpenIsWaitedFor() {
    ExecutorService idle = Executors.newCachedThreadPool();
    try (Recording outer = Calltape.record("outer")) {
      Future<?> outside = pool.schedule(() -> {}, 1, TimeUnit.HOURS);
      Calltape.Block block =
          () -> {
            pool.schedule(() -> Shop.log("never"), 1, TimeUnit.HOURS).cancel(false);
            new CompletableFuture<>().thenRun(() -> Shop.log("never")).cancel(false);
            idle.submit(() -> Shop.log("once")).get();
          };
      Calltape.record("inner", block).calls().to("Shop.log").assertCount(1);
      outside.cancel(false);
      outer.calls().to("Shop.log").forEach(call -> outer.calls().to("Shop.log").assertCount(1));
    } finally {
      idle.shutdown();
    }
  }
}
