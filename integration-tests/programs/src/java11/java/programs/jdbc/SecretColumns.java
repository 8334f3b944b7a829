package programs.jdbc;

import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** Reads secrets that only a select list tells. The table is filled before the recording begins. */
public final class SecretColumns {
  public static void main(String[] args) throws SQLException {
    try (Connection connection = DriverManager.getConnection(args[0])) {
      Statement statement = connection.createStatement();
      statement.execute(
          "create table users as select x as id, 'shown-' || x as name,"
              + " 'canary-' || x || '.' as password,"
              + " cast('canary-bytes-' || x || '.' as bytea) as api_key"
              + " from generate_series(1, 60) as numbers(x)");
      read(connection, statement);
      statement.execute("drop table users");
    }
  }

  static void read(Connection connection, Statement statement) throws SQLException {
    PreparedStatement prepared =
        connection.prepareStatement(
            "select u1_0.id,u1_0.name,u1_0.password from users u1_0 where u1_0.id<=?");
    prepared.setInt(1, 50);
    ResultSet rows = prepared.executeQuery();
    String last = "";
    while (rows.next()) {
      rows.getString(2);
      last = rows.getString(3);
    }
    take(last);

    rows = statement.executeQuery("select password as p, api_key from users where id > 50");
    rows.next();
    take(rows.getObject(1));
    take(new String(rows.getBytes(2), StandardCharsets.UTF_8));
    rows.next();
    take(rows.getString("P"));

    statement.execute("select name, password from users where id = 55");
    rows = statement.getResultSet();
    rows.next();
    take(rows.getObject(2, String.class));

    rows = statement.executeQuery("select id + 41110000 as cvv from users where id = 7");
    rows.next();
    int byName = rows.getInt("cvv");
    int byNumber = rows.getInt(1);
    take(byName == byNumber);

    rows = statement.executeQuery("select id, name from users where id = 60");
    rows.next();
    last(rows.getString(2));
  }

  static void take(Object s) {}

  static void last(Object s) {}
}
