package oracle;

import java.sql.Connection;
import java.sql.Savepoint;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;

/**
 * What the driver shares with a generated program. A program only reads these fields and calls the
 * JDK on them, so its log leaves no trace on the tape, and no class has to be excluded.
 */
public final class Shared {
  public static final String URL = "jdbc:h2:mem:oracle;DB_CLOSE_DELAY=-1";
  public static final List<Object[]> LOG = Collections.synchronizedList(new ArrayList<>());

  /** Each call takes the next as its first argument, which names it in any row. */
  public static final AtomicInteger SERIALS = new AtomicInteger();

  public static final AtomicReference<Connection> CONNECTION = new AtomicReference<>();
  public static final List<Savepoint> SAVEPOINTS = new ArrayList<>();

  public static ExecutorService pool;
  public static int noise;

  public static String text;
  public static String secret;
  public static int number;
  public static ArrayList<String> list;

  private Shared() {}

  /** Fills the tape, so that max-size cuts it. The checks ignore these calls. */
  public static long churn(long bits) {
    return bits * 0x9e3779b97f4a7c15L + 1;
  }
}
