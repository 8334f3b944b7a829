package dev.calltape.agent;

import java.net.URL;
import java.security.AccessControlException;
import java.security.AccessController;
import java.security.Permission;
import java.security.PrivilegedAction;
import org.jspecify.annotations.Nullable;

/** Life under a security manager: Calltape does what the policy grants its jar, and no more. */
final class Permissions {
  /** Noted at the start, since a manager that is installed later may not let it be found. */
  static volatile @Nullable URL jar;

  private Permissions() {}

  static boolean areChecked() {
    try {
      return System.getSecurityManager() != null;
    } catch (LinkageError removedFromTheJdk) {
      return false;
    }
  }

  /** With the permissions of Calltape's jar, whatever application code has led here. */
  static <T> T asCalltape(PrivilegedAction<T> action) {
    return areChecked() ? AccessController.doPrivileged(action) : action.run();
  }

  /** Unlike a custom manager's own, this exception always names the permission. */
  static void require(Permission permission) {
    SecurityManager manager = System.getSecurityManager();
    try {
      if (manager != null) {
        manager.checkPermission(permission);
      }
    } catch (SecurityException denied) {
      throw new AccessControlException(denied.toString(), permission);
    }
  }

  /** What is lacking and how to grant it, or null if the failure is no denial. */
  static @Nullable String explain(Throwable failure) {
    Throwable cause = failure;
    while (cause != null && !(cause instanceof SecurityException)) {
      cause = cause.getCause();
    }
    if (cause == null || !areChecked()) {
      return null;
    }
    Permission lacking =
        cause instanceof AccessControlException
            ? ((AccessControlException) cause).getPermission()
            : null;
    // Native code can do anything, so a shorter list would protect nothing.
    return "the security manager denies Calltape "
        + (lacking == null ? "a permission (" + cause + ")" : lacking.toString())
        + "; its policy needs `grant codeBase \""
        + codeBase()
        + "\" { permission java.security.AllPermission; };`";
  }

  private static String codeBase() {
    URL known = jar;
    if (known != null) {
      return known.toString();
    }
    try {
      // Unlike the protection domain, this needs no permission from the policy.
      String own = String.valueOf(Permissions.class.getResource("Permissions.class"));
      if (own.startsWith("jar:")) {
        return own.substring("jar:".length(), own.lastIndexOf("!/"));
      }
    } catch (SecurityException denied) {
      // A custom manager can refuse even that.
    }
    return "file:PATH-OF-CALLTAPE'S-JAR";
  }
}
