package programs.values;

import java.net.URI;
import java.util.Collections;
import java.util.Map;

/** The canary goes wherever a name gives it away. No tape may hold it. */
public final class Secrets {
  static final class Login {
    String user = "ada";
    char[] passPhrase = "canary".toCharArray();
    int pin = 4711;

    String getApiKey() {
      return "canary";
    }

    void setHeader(String name, String value) {}

    String nextTokenName() {
      return "no secret";
    }
  }

  public static void main(String[] args) {
    Login login = new Login();
    logIn(login, "canary", Collections.singletonMap("X-Auth-Token", login.getApiKey()));
    login.setHeader("Authorization", "canary");
    login.setHeader("Accept", login.nextTokenName());
    connect(URI.create("https://ada:canary@example.org/"), 1, 2, 3, "canary");
  }

  static void logIn(Login login, String password, Map<String, String> headers) {}

  static void connect(URI address, int second, int third, int fourth, String clientSecret) {}
}
