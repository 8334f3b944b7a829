package bugs;

import com.zaxxer.hikari.HikariDataSource;
import javax.sql.DataSource;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Transactional;

/** A refused transfer still takes the money: Spring commits after a checked exception. */
@EnableTransactionManagement
public class MissingRollback {
  static final class Refused extends Exception {
    Refused(String message) {
      super(message);
    }
  }

  static class Bank {
    private final JdbcTemplate db;

    Bank(JdbcTemplate db) {
      this.db = db;
    }

    @Transactional
    public void transfer(String from, String to, int amount) throws Refused {
      db.update("update account set balance = balance - ? where name = ?", amount, from);
      if (db.update("update account set balance = balance + ? where name = ?", amount, to) == 0) {
        throw new Refused("no account " + to);
      }
    }
  }

  @Bean
  DataSource dataSource() {
    HikariDataSource pool = new HikariDataSource();
    pool.setJdbcUrl("jdbc:h2:mem:bank");
    return pool;
  }

  @Bean
  DataSourceTransactionManager transactions(DataSource pool) {
    return new DataSourceTransactionManager(pool);
  }

  @Bean
  Bank bank(DataSource pool) {
    JdbcTemplate db = new JdbcTemplate(pool);
    db.execute("create table account as select 'savings' name, 100 balance");
    return new Bank(db);
  }

  public static void main(String[] args) {
    try (var context = new AnnotationConfigApplicationContext(MissingRollback.class)) {
      context.getBean(Bank.class).transfer("savings", "holiday", 30);
    } catch (Refused e) {
      System.out.println("refused");
    }
  }
}
