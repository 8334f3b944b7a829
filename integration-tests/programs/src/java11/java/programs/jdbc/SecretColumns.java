package programs.jdbc;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** Reads secrets that only a select list tells. The table is filled before the recording begins. */
public final class SecretColumns {
  public static void main(String[] args) throws Exception {
    try (Connection connection = DriverManager.getConnection(args[0])) {
      Statement statement = connection.createStatement();
      statement.execute(
          "create table users as select x as id, 'shown-' || x as name,"
              + " 'canary-' || x || '.' as password,"
              + " cast('canary-bytes-' || x || '.' as bytea) as api_key"
              + " from generate_series(1, 63) as numbers(x)");
      read(connection, statement);
      statement.execute("drop table users");
    }
  }

  static void read(Connection connection, Statement statement) throws Exception {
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

    readStarred(statement);
    readStreams(statement);
    readAsNumber(statement.executeQuery("select password from users where id = 62"), 1);
    readAsNumber(statement.executeQuery("select * from users where id = 63"), 3);

    rows = statement.executeQuery("select id, name from users where id = 60");
    rows.next();
    last(rows.getString(2));
  }

  static void readStarred(Statement statement) throws SQLException {
    ResultSet rows = statement.executeQuery("select * from users where id = 53");
    rows.next();
    String unnamed = rows.getString(3);
    take(unnamed.isEmpty() || rows.getBytes(4) == null);

    // As a mapper of rows does it.
    rows = statement.executeQuery("select * from users where id = 54");
    rows.next();
    for (int column = 1; column <= 3; column++) {
      rows.getMetaData().getColumnLabel(column);
      take(rows.getObject(column));
    }

    rows = statement.executeQuery("select * from users where id = 61");
    rows.next();
    String namedLater = rows.getString(3);
    rows.getMetaData().getColumnName(3);
    take(namedLater);

    rows = statement.executeQuery("select u.* from users u where id = 56");
    rows.next();
    take(rows.getString(rows.findColumn("password")));
    last(rows.getString(rows.findColumn("name")));
  }

  static void readStreams(Statement statement) throws SQLException, IOException {
    ResultSet rows = statement.executeQuery("select password, api_key from users where id >= 57");
    rows.next();
    take(new BufferedReader(rows.getCharacterStream(1)).readLine());
    take(rows.getBinaryStream("api_key").readAllBytes());
    take(readEach(rows.getCharacterStream("password")));
    // PostgreSQL keeps large objects apart from their rows.
    if (statement.getClass().getName().startsWith("org.h2.")) {
      rows.next();
      take(rows.getClob(1).getSubString(1, 100));
      take(rows.getBlob(2).getBytes(1, 100));
      rows.next();
      take(new BufferedReader(rows.getClob("password").getCharacterStream()).readLine());
    }
  }

  static String readEach(Reader in) throws IOException {
    StringBuilder text = new StringBuilder();
    for (int character = in.read(); character >= 0; character = in.read()) {
      text.append((char) character);
    }
    return text.toString();
  }

  static void readAsNumber(ResultSet rows, int column) throws SQLException {
    rows.next();
    try {
      rows.getInt(column);
    } catch (SQLException quotesTheValue) {
      take(quotesTheValue.getMessage());
    }
  }

  static void take(Object s) {}

  static void last(Object s) {}
}
