package programs.lines;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/**
 * Each secret has "qz" in it, and is too short to be known again by its text. What must show has
 * "shown" and a digit.
 */
public final class SecretLocals {
  public static void main(String[] args) throws IOException {
    System.out.println(named() + keyed() + inLongLoop() + piecemeal() + passedOn());
    // The rings have each event as it left its thread.
    Files.copy(Paths.get("run.tape.rings"), Paths.get("copied.rings"));
  }

  static int named() {
    String user = " shown1 ".trim();
    String password = " qzqz1 ".trim().toLowerCase(Locale.ROOT);
    char initial = password.charAt(0);
    String tail = password.substring(2);
    char[] letters = password.toCharArray();
    letters[1] = password.charAt(1);
    String joined = user + tail;
    String role = " shown2 ".trim();
    return initial + letters.length + joined.length() + role.length();
  }

  static int keyed() {
    Map<String, String> settings = new HashMap<>();
    settings.put("password", "qzqz2");
    settings.put("colour", "shown3");
    String found = settings.get("password");
    String colour = settings.get("colour");
    String replaced = settings.put("password", "qzqz3");
    return found.length() + colour.length() + replaced.length();
  }

  static int piecemeal() throws IOException {
    StringReader input = new StringReader("qz");
    char[] password = new char[2];
    for (int filled = 0; filled < 2; filled++) {
      char letter = (char) input.read();
      password[filled] = letter;
    }
    char[] buffer = new char[2];
    System.arraycopy(password, 0, buffer, 0, 2);
    char first = buffer[0];
    boolean[] isUsed = new boolean[128];
    isUsed[password[1]] = true;
    return first + isUsed.length;
  }

  static int passedOn() {
    String given = " qzqz5".trim();
    String known = new HashMap<String, String>().get(given);
    String later = " qzqz6".trim();
    return logIn(given) + Vault.open(later) + (known == null ? 0 : 1);
  }

  static int logIn(String password) {
    return 1;
  }

  /** It is not loaded until it is called. */
  static final class Vault {
    static int open(String passphrase) {
      return 1;
    }
  }

  static int inLongLoop() {
    String password = "qzqz4";
    String copy = "";
    String label = "";
    for (int i = 0; i < 40; i++) {
      copy = password.substring(i % 2);
      label = i < 39 ? "early" : "shown4";
    }
    return copy.length() + label.length();
  }
}
