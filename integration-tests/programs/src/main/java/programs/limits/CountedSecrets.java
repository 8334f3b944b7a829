package programs.limits;

/** Each secret has its name only in a call or a write that is past the budget. */
public final class CountedSecrets {
  private static String apiKey = "";

  public static void main(String[] args) {
    for (int i = 0; i < 50; i++) {
      String argument = "argument-canary-" + i;
      logIn(argument);
      String result = readPassword(i);
      String keyed = getSetting(i < 49 ? "colour" : "db.password", i);
      apiKey = "written-canary-" + i;
      String logged = i < 49 ? "blue" : "logged-canary-" + i;
      info(i < 49 ? "colour={}" : "password={}", logged);
      String built = "built-canary-" + i;
      logIn(new StringBuilder(built));
      String inUrl = "url-canary-" + i;
      open("jdbc:h2:mem:db;password=" + inUrl);
      if (i == 49) {
        show(argument, result, keyed, apiKey, logged, built, inUrl);
      }
    }
  }

  static void logIn(String password) {}

  static String readPassword(int i) {
    return "result-canary-" + i;
  }

  static String getSetting(String name, int i) {
    if (i == 49) {
      rare();
    }
    return name.equals("colour") ? "blue" : "keyed-canary-" + i;
  }

  static void rare() {}

  static void show(String a, String b, String c, String d, String e, String f, String g) {}

  static void logIn(StringBuilder password) {}

  static void open(String url) {}

  static void info(String format, Object value) {}
}
