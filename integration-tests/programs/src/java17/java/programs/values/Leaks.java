package programs.values;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.net.URI;
import java.net.URL;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.slf4j.LoggerFactory;
import org.springframework.http.HttpHeaders;
import org.springframework.http.ResponseEntity;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.namedparam.MapSqlParameterSource;
import org.springframework.jdbc.core.namedparam.NamedParameterJdbcTemplate;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import programs.jarred.Columns;

/**
 * Each text with {@code canary} in it must be hidden, and each number that begins with 4111. Each
 * with {@code shown} and a number must show. No two are alike, so none is hidden for another's
 * sake.
 */
public final class Leaks {
  record Login(String user, String password) {}

  record Header(String name, String value) {}

  record Password(String text) {}

  record Token(String text, int line) {}

  record Lexer(Token token, String tokenizer) {}

  /** It has the methods of JPA's. */
  static final class Query {
    Query setParameter(String name, Object value) {
      return this;
    }

    Query setParameter(int position, Object value) {
      return this;
    }
  }

  /** Spring Data makes a proxy of such an interface. */
  public interface Users {
    Object findByUsernameAndPassword(String a, String b);

    Object existsByApiKey(String a);

    Object findByPasswordAndName(String a, String b);
  }

  public static void main(String[] args) throws Exception {
    byContent();
    byName();
    apartFromTheirKeys();
    byIdentity();
    inTemplates();
    inSql();
    inRepositories();
    // The rings have each event as it left its thread.
    Files.copy(Path.of("run.tape.rings"), Path.of("copied.rings"));
  }

  static void byContent() throws Exception {
    take("jdbc:postgresql://db/shown01?user=ann&password=canary1");
    take("amqp://shown02:canary2@broker/ and ann:canary3@files.example.org");
    take(List.of("Bearer canary4", "Basic canaryYW5u"));
    take("eyJhbGciOiJIUzI1NiJ9.canary5.c2ln");
    take("-----BEGIN PRIVATE KEY-----\n" + "canary6\n".repeat(100) + "-----END PRIVATE KEY-----");
    take(new String[] {"sk_live_canary7", "ghp_canary8canary8canary8", "4111111111111111"});
    take(new URL("https://example.org/shown03?access_token=canary9"));
    take(URI.create("https://ann:canaryA@example.org/"));
    take("{\"user\":\"shown04\",\"password\":\"canaryB\"}");
    take("{\"secret\":\"canaryC\",\"a\":\"shown05\"}".getBytes(StandardCharsets.UTF_8));
    take("€ password=canaryD".toCharArray());
    take(ByteBuffer.wrap("Cookie: id=canaryE\r\nAccept: shown06".getBytes(StandardCharsets.UTF_8)));
    take(new StringBuilder("run --password=canaryF shown07"));
    take(new IllegalStateException("cannot reach jdbc:h2:mem:a;PASSWORD=canaryG"));
    take("a".repeat(180) + " 4111 1111 1111 1111" + " and more".repeat(10));
    Thread thread = new Thread(() -> take("shown08"), "get /a?token=canaryH");
    thread.start();
    thread.join();
  }

  static void byName() {
    take(new Login("shown09", "canaryI").toString());
    take(new Header("Authorization", "canary-header"));
    take(new Header("Accept", "shown10"));
    take(new Password("canaryJ"));
    take(System.getenv("DB_PASS"));
    Map<String, String> environment = new TreeMap<>(System.getenv());
    environment.keySet().retainAll(List.of("DB_PASS", "STRIPE_KEY", "CACHE_KEY"));
    take(environment);
    hide(List.of("canaryK"), Optional.of("canaryL"), 41110001, Map.of("a", 41110002L));
    logIn("canary-remembered", "canary-as-chars".toCharArray());
    take("canary-remembered");
    take("shown11 for canary-remembered, or canary-as-chars");
    HttpHeaders headers = new HttpHeaders();
    headers.add("X-Api-Key", "canary-of-a-header");
    take(new ResponseEntity<>("shown12", headers, 200));
    hide(List.of(), Optional.empty(), 0, com.google.common.base.Optional.of("canaryQ"));
    take(new String[] {"cookie", "id=canaryS", "accept", "shown27"});
    query("update cards set cvv = ?, name = ?, password = ?", 41110003, "shown28", "canaryT");
    describe("shown13", "shown14", "shown15", "shown16");
    take(new Lexer(new Token("shown17", 1), "shown18"));
    count(Map.of("input_tokens", 7770019), 7770020, new Token("shown21", 1));
  }

  static void apartFromTheirKeys() {
    take(new Columns.ListedMap("password", "canaryU"));
    take(new Columns.RequestHeaders("shown30", new String[] {"Cookie"}, new String[] {"canaryV"}));
    take(new Columns.Row("shown31", Map.of("password", 0), List.of("canaryW")));
    take(new Columns.Form("shown32", List.of("password"), List.of("canaryX")));
    take(new Columns.Route(List.of("shown33"), List.of("shown34")));
  }

  static void byIdentity() {
    String phrase = "canary of a token";
    String word = "canaryword";
    String listed = "canary.in.tokens";
    scan(phrase, List.of(listed));
    scan(word, List.of());
    take(phrase);
    take(List.of(word, Map.of("a", listed)));
    take(new Header("Accept", phrase));
    take(new IllegalStateException(word));
    scan("shown35 by", List.of("shown36 by"));
    take(new String("shown35 by".toCharArray()));
    take("a shown36 by b");
  }

  static void inTemplates() {
    LoggerFactory.getLogger("a").trace("password={} of {}", "canary-logged", "shown37");
    for (int round = 0; round < 2; round++) {
      say("%s sent {\"pwd\":\"%s\"} with cvv=%d", "shown38", "canaryY", 41110004);
      check(true, "amqp://{1}:{0}@broker", "canaryZ", "shown39");
      say("Unexpected token: %s", "shown40");
    }
    info("{} {} {} password={} {}", 1, 2, 3, "canary-fifth-1", "shown50");
    logIfEnabled("a", 1, 2, "{} pwd={} cvv={}", "shown51", "canary!", 41110006);
    logAll("a", 1, 2, "{} pwd={}", "shown52", "canary?");
    take("canary-fifth-1");
    say("and more ".repeat(30) + "password=%s", "canary0");
  }

  static void inSql() throws Exception {
    try (Connection connection = DriverManager.getConnection("jdbc:h2:mem:")) {
      JdbcTemplate template = new JdbcTemplate(new SingleConnectionDataSource(connection, true));
      template.execute("create table users (name varchar, password varchar)");
      PreparedStatement insert =
          connection.prepareStatement("insert into users (name, password) values (?, ?)");
      insert.setString(1, "shown22");
      insert.setString(2, "canary-bound");
      insert.execute();
      template.update(
          "update users set password = ? where name = ?", "canary-in-an-array", "shown23");
      template.update("update users set password = 'canary-literal' where name = 'shown24'");
      template.batchUpdate(
          "insert into users (name, password) values (?, ?)",
          List.<Object[]>of(new Object[] {"shown29", "canary-of-a-batch"}));
      new NamedParameterJdbcTemplate(template)
          .update(
              "update users set password = :p where name = :n",
              Map.of("p", "canary-in-a-map", "n", "shown41"));
      JdbcClient.create(template)
          .sql("insert into users (name, password) values (:n, :p)")
          .param("n", "shown42")
          .param("p", "canary-of-a-client")
          .update();
      template.queryForList("select password from users");
    }
    createQuery("select u from User u where u.name = :n and u.password = :p and u.note = :secret")
        .setParameter("n", "shown43")
        .setParameter("p", "canary-by-name")
        .setParameter("secret", "canary-by-its-own-name");
    createQuery("select u from User u where u.password = ?2 and u.name = ?1")
        .setParameter(1, "shown44")
        .setParameter(2, "canary-by-position");
  }

  static void inRepositories() {
    Class<?>[] types = {Users.class};
    MethodHandle nothing = MethodHandles.empty(MethodType.genericMethodType(3));
    InvocationHandler unwoven =
        MethodHandleProxies.asInterfaceInstance(InvocationHandler.class, nothing);
    Users users = (Users) Proxy.newProxyInstance(Users.class.getClassLoader(), types, unwoven);
    users.findByUsernameAndPassword("shown45", "canary-of-a-finder");
    users.existsByApiKey("canary-that-exists");
    users.findByPasswordAndName("canary-before-a-name", "shown46");
    new MapSqlParameterSource("password", "canary-of-a-source")
        .addValue("name", "shown48")
        .addValue("apiKey", "canary-added")
        .addValue("secret", "canary-with-a-type", java.sql.Types.VARCHAR)
        .addValues(Map.of("pwd", "canary-among-values"));
    new MapSqlParameterSource("name", "shown49");
  }

  static void info(String message, Object p0, Object p1, Object p2, Object p3, Object p4) {}

  static void logIfEnabled(
      String caller, int level, int marker, String message, Object p0, Object p1, int p2) {}

  static void logAll(String caller, int level, int marker, String message, Object... values) {}

  static Query createQuery(String text) {
    return new Query();
  }

  static void scan(String token, List<String> tokens) {}

  static void say(String format, Object... arguments) {}

  static void check(boolean holds, String messageTemplate, Object first, Object second) {}

  static void query(String sql, Object... values) {}

  static void take(Object s) {}

  static void hide(
      List<String> passwords, Optional<String> apiKey, int secret, Object credentials) {}

  static void logIn(String password, char[] passphrase) {}

  static void describe(String cookieName, String secretary, String tokenType, String maxTokens) {}

  static void count(Map<String, Integer> usage, int tokenCount, Token token) {}
}
