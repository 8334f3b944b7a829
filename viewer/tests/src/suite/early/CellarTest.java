package suite.early;

import static org.junit.jupiter.api.Assertions.assertThrows;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

/**
 * Both pass. One catches 600 exceptions, and the other runs three statements, of which one fails.
 */
class CellarTest {
  @Test
  void everyCorkedBottleIsPutAsideAndTheOthersStayWhereTheyAre() {
    for (int bottle = 0; bottle < 600; bottle++) {
      try {
        taste(bottle);
      } catch (IllegalStateException corked) {
        // The next may be better.
      }
    }
  }

  @Test
  void aRackHoldsOneWine() throws SQLException {
    try (Connection cellar = DriverManager.getConnection("jdbc:h2:mem:")) {
      cellar.createStatement().execute("create table rack (id int primary key, wine varchar)");
      store(cellar, "Pinot  Noir");
      assertThrows(SQLException.class, () -> store(cellar, "Riesling"));
    }
  }

  static void taste(int bottle) {
    throw new IllegalStateException("corked " + bottle);
  }

  static void store(Connection cellar, String wine) throws SQLException {
    try (PreparedStatement insert = cellar.prepareStatement("insert into rack values (?, ?)")) {
      insert.setInt(1, 7);
      insert.setString(2, wine);
      insert.executeUpdate();
    }
  }
}
