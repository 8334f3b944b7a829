package oracle;

import dev.calltape.Calls;
import dev.calltape.Calltape;
import dev.calltape.Recorder;
import dev.calltape.Recording;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/** Runs generated programs as labelled blocks, by a plan, and prints a line of JSON for each. */
public final class Driver {
  private Driver() {}

  public static void main(String[] arguments) throws Exception {
    Shared.noise = Integer.getInteger("noise", 0);
    boolean hasDatabase = Boolean.getBoolean("database");
    for (String line : Files.readAllLines(Paths.get(arguments[0]))) {
      String[] words = line.split("\t", -1);
      Shared.text = words[2];
      Shared.secret = words[3];
      Shared.number = Integer.parseInt(words[4]);
      Shared.list = new ArrayList<>(items(words[5]));
      Class<?> main = Class.forName(words[0]);
      Class<?>[] types = (Class<?>[]) main.getField("TYPES").get(null);
      clearStatics(types);
      if (hasDatabase) {
        resetTable();
      }
      Calls calls = run(words[1], (Calltape.Block) main.getConstructor().newInstance());
      List<Object> counts = new ArrayList<>();
      if (calls != null) {
        items(words[6]).forEach(pattern -> counts.add(count(calls, pattern)));
      }
      if (!words[7].isEmpty()) {
        Recorder.dump(Paths.get(words[7]));
      }
      List<Integer> stayed = hasDatabase ? rowsThatStayed() : List.of();
      Object[] log = Shared.LOG.toArray();
      System.out.println(
          Json.of(
              Map.of(
                  "types",
                  types,
                  "log",
                  log,
                  "stayed",
                  stayed.toArray(),
                  "counts",
                  counts.toArray())));
    }
  }

  /** Returns null if the block threw, which leaves no recording to ask. */
  private static Calls run(String label, Calltape.Block block) throws InterruptedException {
    Shared.LOG.clear();
    Shared.SAVEPOINTS.clear();
    Shared.SERIALS.set(0);
    Shared.pool = Executors.newCachedThreadPool();
    Recording recording;
    try {
      recording = Calltape.record(label, block);
    } catch (RuntimeException e) {
      Shared.LOG.add(new Object[] {"escape", 0, e});
      recording = null;
    }
    Shared.pool.shutdown();
    Shared.pool.awaitTermination(1, TimeUnit.MINUTES);
    return recording == null ? null : recording.calls();
  }

  /** The library's count, and its refusal if it does not stand by that in an assertion. */
  private static Object count(Calls all, String pattern) {
    long count = -1;
    String refusal = "";
    try {
      Calls calls = all.to(pattern);
      count = calls.count();
      calls.assertCount(count);
    } catch (RuntimeException | AssertionError e) {
      refusal = e.toString();
    }
    return Map.of("pattern", pattern, "count", count, "refusal", refusal);
  }

  private static void clearStatics(Class<?>[] types) throws IllegalAccessException {
    for (Class<?> type : types) {
      for (Field field : type.getDeclaredFields()) {
        if (Modifier.isStatic(field.getModifiers()) && !Modifier.isFinal(field.getModifiers())) {
          field.setAccessible(true);
          field.set(null, field.getType() == int.class ? Integer.valueOf(0) : null);
        }
      }
    }
  }

  /** To insert the key 0 fails. */
  private static void resetTable() throws SQLException {
    try (Connection connection = DriverManager.getConnection(Shared.URL);
        Statement statement = connection.createStatement()) {
      statement.execute("create table if not exists stock (id int primary key, note varchar)");
      statement.execute("delete from stock");
      statement.execute("insert into stock values (0, '')");
    }
  }

  /** As another connection sees them, so without those of a transaction that is still open. */
  private static List<Integer> rowsThatStayed() throws SQLException {
    List<Integer> keys = new ArrayList<>();
    try (Connection connection = DriverManager.getConnection(Shared.URL);
        Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery("select id from stock where id > 0")) {
      while (rows.next()) {
        keys.add(rows.getInt(1));
      }
    }
    Shared.CONNECTION.get().close();
    return keys;
  }

  private static List<String> items(String list) {
    return list.isEmpty() ? List.of() : Arrays.asList(list.split(","));
  }
}
