package programs.jdbc;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;

/**
 * Plays scenes on the database at a URL, and prints the rows that it then holds. A row is named
 * {@code SCENE_NUMBER}. With a second argument, the connections come from a pool.
 */
public class Transactions {
  interface Work {
    void run() throws SQLException;
  }

  interface Source {
    Connection open() throws SQLException;
  }

  private final Source source;
  private Connection connection;
  private String scene;

  Transactions(Source source) {
    this.source = source;
  }

  public static void main(String[] arguments) throws SQLException {
    try (Connection witness = DriverManager.getConnection(arguments[0]);
        Statement statement = witness.createStatement();
        HikariDataSource pool = new HikariDataSource()) {
      statement.execute("create table t(name varchar(99) primary key)");
      pool.setJdbcUrl(arguments[0]);
      pool.setMaximumPoolSize(1);
      Source direct = () -> DriverManager.getConnection(arguments[0]);
      Transactions play = new Transactions(arguments.length > 1 ? pool::getConnection : direct);
      play.source.open().close();
      play.endings();
      play.failures();
      play.savepoints();
      play.batches();
      play.steeredBySql();
      play.begunBeforeTheRecording();
      play.committedBetweenRecordings();
      try (ResultSet rows = statement.executeQuery("select name from t")) {
        while (rows.next()) {
          System.out.println(rows.getString(1));
        }
      }
      statement.execute("drop table t");
    }
  }

  void endings() throws SQLException {
    play(
        "forgotToBegin",
        () -> {
          insert(1);
          attempt(connection::rollback);
          insert(2);
          attempt(connection::commit);
        });
    inTransaction(
        "plain",
        () -> {
          insert(1);
          connection.rollback();
          insert(2);
          connection.commit();
          insert(3);
          connection.setAutoCommit(true);
          insert(4);
          attempt(connection::rollback);
        });
    inTransaction(
        "schema",
        () -> {
          insert(1);
          execute("create table other(id int)");
          connection.rollback();
        });
  }

  void failures() throws SQLException {
    inTransaction(
        "duplicate",
        () -> {
          insert(1);
          attempt(() -> insert(1));
          connection.commit();
          insert(2);
          connection.commit();
        });
    inTransaction(
        "duplicateThenSwitch",
        () -> {
          insert(1);
          attempt(() -> insert(1));
          connection.setAutoCommit(true);
        });
    inTransaction(
        "refusedByTheDriver",
        () -> {
          insert(1);
          attempt(() -> prepareInsert().executeUpdate());
          connection.commit();
        });
    inTransaction(
        "failedWhileFetching",
        () -> {
          insert(1);
          attempt(this::fetchUntilDivisionByZero);
          connection.commit();
        });
  }

  void savepoints() throws SQLException {
    inTransaction(
        "savepoints",
        () -> {
          insert(1);
          Savepoint outer = connection.setSavepoint("outermost");
          insert(2);
          Savepoint inner = connection.setSavepoint();
          insert(3);
          connection.rollback(inner);
          insert(4);
          connection.rollback(outer);
          Savepoint released = connection.setSavepoint();
          insert(5);
          connection.releaseSavepoint(released);
          connection.commit();
        });
    inTransaction(
        "recovered",
        () -> {
          insert(1);
          Savepoint before = connection.setSavepoint();
          attempt(() -> insert(1));
          connection.rollback(before);
          insert(2);
          connection.commit();
        });
  }

  void batches() throws SQLException {
    play(
        "preparedBatch",
        () -> {
          PreparedStatement insert = prepareInsert();
          for (int number = 1; number <= 3; number++) {
            insert.clearBatch();
            insert.setString(1, row(number));
            insert.addBatch();
          }
          insert.setString(1, row(4));
          insert.executeBatch();
          insert.addBatch();
          insert.clearBatch();
          insert.executeBatch();
        });
    play(
        "plainBatch",
        () -> {
          Statement statement = connection.createStatement();
          statement.addBatch("insert into t values ('" + row(1) + "')");
          statement.clearBatch();
          statement.addBatch("insert into t values ('" + row(2) + "')");
          statement.executeBatch();
          statement.executeBatch();
        });
  }

  void steeredBySql() throws SQLException {
    play(
        "sql",
        () -> {
          execute("begin");
          insert(1);
          execute("rollback");
          execute("begin");
          insert(2);
          execute("savepoint mark");
          insert(3);
          execute("rollback to savepoint mark");
          execute("commit");
          insert(4);
        });
  }

  void begunBeforeTheRecording() throws SQLException {
    for (boolean isOn : new boolean[] {true, false}) {
      scene = isOn ? "earlierOn" : "earlierOff";
      connection = source.open();
      connection.setAutoCommit(isOn);
      record(
          () -> {
            insert(1);
            attempt(connection::rollback);
          });
      connection.close();
    }
  }

  void committedBetweenRecordings() throws SQLException {
    connection = source.open();
    connection.setAutoCommit(false);
    scene = "committedUnseen";
    record(() -> insert(connection.getAutoCommit() ? 0 : 1));
    connection.commit();
    scene = "asked";
    record(
        () -> {
          insert(connection.getAutoCommit() ? 0 : 1);
          connection.rollback();
        });
    connection.close();
  }

  void inTransaction(String name, Work work) throws SQLException {
    play(
        name,
        () -> {
          connection.setAutoCommit(false);
          work.run();
        });
  }

  void play(String name, Work work) throws SQLException {
    scene = name;
    record(
        () -> {
          connection = source.open();
          work.run();
          connection.close();
        });
  }

  static void record(Work work) throws SQLException {
    work.run();
  }

  static void attempt(Work work) {
    try {
      work.run();
    } catch (SQLException refusal) {
      System.err.println(refusal.getSQLState());
    }
  }

  String row(int number) {
    return scene + "_" + number;
  }

  PreparedStatement prepareInsert() throws SQLException {
    return connection.prepareStatement("insert into t values (?)");
  }

  void insert(int number) throws SQLException {
    try (PreparedStatement insert = prepareInsert()) {
      insert.setString(1, row(number));
      insert.executeUpdate();
    }
  }

  void execute(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  void fetchUntilDivisionByZero() throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.setFetchSize(1);
      ResultSet rows = statement.executeQuery("select 1 / (3 - n) from generate_series(1, 3) s(n)");
      while (rows.next()) {
        rows.getInt(1);
      }
    }
  }
}
