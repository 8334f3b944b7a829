package dev.calltape;

import com.grack.nanojson.JsonObject;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One execution of SQL. */
public final class Statement {
  private static final int LONGEST_DESCRIPTION = 400;

  private final JsonObject json;

  Statement(JsonObject json) {
    this.json = json;
  }

  /** Of the JDBC call, such as {@code 1.7}. */
  public String getId() {
    return json.getString("id");
  }

  /**
   * As the driver was given it.
   *
   * @throws IllegalStateException if it was prepared outside any recording, or was cut short
   */
  public String getSql() {
    if (json.isNull("sql") || json.getString("sql").endsWith("…")) {
      throw new IllegalStateException("the tape lacks the whole text of " + this);
    }
    return json.getString("sql");
  }

  /** Those that were bound, as the command prints them. For a batch, those of its last entry. */
  public List<String> getValues() {
    return json.getArray("values").stream().map(String::valueOf).collect(Collectors.toList());
  }

  /** Zero unless it is a batch. */
  public long getBatchSize() {
    return json.getLong("batch");
  }

  /** The nearest own method around it, such as {@code Orders.place}, or null. */
  public @Nullable String getCaller() {
    return json.getString("caller");
  }

  public Duration getDuration() {
    return Duration.ofNanos(json.getLong("duration_ns"));
  }

  public boolean hasThrown() {
    return !json.isNull("thrown");
  }

  /** Such as {@code 1.7 select name from item where id = ? [3], from Stock.find}. */
  @Override
  public String toString() {
    return getId() + " " + text() + (getValues().isEmpty() ? "" : " " + getValues()) + origin();
  }

  String describeText() {
    return text() + origin();
  }

  private String text() {
    String sql =
        json.getString("sql", "(text not recorded)").trim().replaceAll("[\\s\\p{Cc}]+", " ");
    return sql.length() > LONGEST_DESCRIPTION ? sql.substring(0, LONGEST_DESCRIPTION) + "…" : sql;
  }

  private String origin() {
    return getCaller() == null ? "" : ", from " + getCaller();
  }
}
