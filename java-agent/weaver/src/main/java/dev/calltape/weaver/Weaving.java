package dev.calltape.weaver;

import dev.calltape.weaver.classfile.Bytes;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/**
 * A woven class and the table of its sites. Each site has one integer constant in the class, which
 * is replaced by its id when the class is loaded.
 */
public final class Weaving {
  final Report report = new Report();
  private final int firstPlaceholder;
  private byte[] woven = new byte[0];
  boolean hasHook;

  Weaving(String className, int firstPlaceholder) {
    report.className = className.replace('/', '.');
    this.firstPlaceholder = firstPlaceholder;
  }

  /** The woven class, with placeholders for ids. It is empty if there was nothing to weave. */
  public byte[] classFile() {
    return woven.clone();
  }

  /** A line for each method that was left out. */
  public List<String> losses() {
    return report.losses;
  }

  /** Serialises all of it, as the native library's {@code weaving.rs} reads it. */
  public byte[] toBytes() {
    Bytes bytes = new Bytes(woven.length + 128 * report.sites.size());
    try (DataOutputStream out = new DataOutputStream(bytes)) {
      report.writeTo(out);
      out.write(woven);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  /** Returns the constant that stands for the site's id. */
  int add(Site site) {
    report.sites.add(site);
    return firstPlaceholder + report.sites.size() - 1;
  }

  int siteCount() {
    return report.sites.size();
  }

  void lose(String what, String reason) {
    report.losses.add(describe(what) + " is not recorded: " + reason);
  }

  void remark(String method, String remark) {
    report.remarks.add(describe(method) + ": " + remark);
  }

  void complete(byte[] classFile) {
    woven = report.sites.isEmpty() && !hasHook ? woven : classFile;
  }

  private String describe(String method) {
    int parameters = method.indexOf('(');
    return report.className + '.' + (parameters < 0 ? method : method.substring(0, parameters));
  }
}
