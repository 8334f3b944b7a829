package library;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.calltape.Calls;
import dev.calltape.Calltape;
import dev.calltape.Recording;
import dev.calltape.Statement;
import dev.calltape.Statements;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class AssertionsTest {
  private static final String QUERY = "select name from item where id = ?";

  static class Account {
    int balance;
    boolean isFrozen;

    void deposit(int cents) {
      balance += cents;
    }
  }

  static class Untouched {
    int uses;
  }

  private final HikariDataSource pool = new HikariDataSource();
  private final Account account = new Account();
  private Connection connection;

  @BeforeEach
  void connect() throws SQLException {
    pool.setJdbcUrl("jdbc:h2:mem:");
    connection = pool.getConnection();
    run("create table item (id int, name varchar)");
  }

  @AfterEach
  void disconnect() {
    pool.close();
  }

  private void run(String sql, int... values) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int value : values) {
        statement.setInt(1, value);
      }
      statement.execute();
    }
  }

  private Recording pay() {
    return Calltape.record(
        "pay",
        () -> {
          for (int id = 1; id <= 3; id++) {
            run(QUERY, id);
          }
          account.deposit(5);
          run("insert into item values (?, 'tea')", 4);
          CompletableFuture.runAsync(() -> account.deposit(2)).join();
          Shop.log("paid");
        });
  }

  @Test
  void aStatementCountsOnceThroughAPool() {
    Recording pay = pay();
    assertThat(pay.calls().to("java.sql.PreparedStatement.execute").count()).isGreaterThan(4);
    pay.sql().assertCount(4);
    pay.sql().assertAtMost(4);
    pay.sql().containing("delete").assertNone();
    assertThat(pay.sql().withText("SELECT name\n FROM item WHERE id = ?").toList())
        .extracting(Statement::getValues)
        .hasToString("[[1], [2], [3]]");
    assertThat(pay.sql().containing("insert").single().getCaller()).endsWith("run");
  }

  @Test
  void aFailedAssertionOnSqlShowsTheNearMissOrWhatRepeats() {
    Statements sql = pay().sql();
    assertThatThrownBy(() -> sql.containing("insert into items").assertCount(1))
        .hasMessageFindingMatch("^.*found 0.\nNear miss.*insert into item values");
    assertThatThrownBy(() -> sql.assertAtMost(2))
        .hasMessageStartingWith(
            "Of the SQL statements, expected at most 2 but found 4.\n  3 × " + QUERY);
  }

  @Test
  void aStatementWithoutItsTextIsNoEvidenceOfNone() throws SQLException {
    try (PreparedStatement early = connection.prepareStatement("delete from item")) {
      Statements sql = Calltape.record("late", early::execute).sql();
      sql.assertCount(1);
      assertThatThrownBy(sql.containing("delete")::assertNone)
          .hasMessageContaining("lacks the text");
    }
  }

  @Test
  void writesAreThoseOfTheBlockOnAnyThread() {
    Recording pay = pay();
    assertThat(pay.writes("Account.balance").toList())
        .extracting(write -> write.getValue().asInt())
        .containsExactly(5, account.balance);
    pay.writes("Account.isFrozen").assertNone();
    pay.writes(Untouched.class, "uses").assertNone();
    assertThatThrownBy(pay.writes("Account.balanse")::assertNone).hasMessageContaining("balance?");
    assertThatThrownBy(pay.writes(Thread.class, "name")::assertNone)
        .hasMessageContaining("only the fields of own classes");
    assertThatThrownBy(
            pay.writes("Account.balance").where(it -> it.getValue().asInt() == 6)::single)
        .hasMessageFindingMatch("^.*found 0.\nNear miss.*balance = 5");
  }

  @Test
  void orderHoldsBetweenCallsStatementsAndWrites() {
    Recording pay = pay();
    Calls calls = pay.calls();
    pay.sql().containing("select").assertBefore(pay.writes("Account.balance"));
    pay.writes("Account.balance").assertBefore(calls.to("Shop.log"));
    assertThatThrownBy(() -> calls.to("deposit").assertBefore(pay.sql().containing("insert")))
        .hasMessageFindingMatch("First came .*insert into.*\nand then .*deposit\\(2\\)");
    assertThatThrownBy(() -> calls.to("Shop.checkout").assertBefore(calls.to("Shop.log")))
        .hasMessageContaining("expected at least 1 but found 0");

    calls.assertInOrder("deposit", "AssertionsTest.run", "deposit", "Shop.log");
    assertThatThrownBy(() -> calls.assertInOrder("Shop.log", "deposit"))
        .hasMessageFindingMatch("^.*\nNear miss, which came too early: .*deposit\\(2\\)");
  }

  @Test
  void theNearMissOfACallFailsOneConditionOrHasALikeName() {
    Calls calls = Calltape.record("look", () -> Shop.checkout(1)).calls();
    assertThatThrownBy(calls.to("findById").thatThrew()::single)
        .hasMessageFindingMatch("^.*\nNear miss, but for \"that threw\": .*findById\\(1\\)");
    assertThatThrownBy(calls.to("Shop.findByName")::single)
        .hasMessageFindingMatch("^.*\nNear miss, but for \"to Shop.findByName\": .*findById");
    calls.to("findById").assertAtMost(1);
    assertThatThrownBy(() -> calls.to("findById").assertAtMost(0)).hasMessageContaining("found 1");
  }
}
