package dev.calltape.weaver;

import dev.calltape.weaver.classfile.Bytes;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/**
 * A woven class and the table of its sites. Each site has one integer constant in the class, which
 * is replaced by its id when the class is loaded.
 */
public final class Weaving {
  private final String className;
  private final int firstPlaceholder;
  private final List<Site> sites = new ArrayList<>();
  private final List<String> losses = new ArrayList<>();
  private final List<String> remarks = new ArrayList<>();
  private byte[] woven = new byte[0];
  String sourceFile = "";
  boolean hasHook;

  Weaving(String className, int firstPlaceholder) {
    this.className = className;
    this.firstPlaceholder = firstPlaceholder;
  }

  /** The woven class, with placeholders for ids. It is empty if there was nothing to weave. */
  public byte[] classFile() {
    return woven.clone();
  }

  /** A line for each method that was left out. */
  public List<String> losses() {
    return losses;
  }

  /** Serialises all of it, as the native library's {@code weaving.rs} reads it. */
  public byte[] toBytes() {
    Bytes bytes = new Bytes(woven.length + 128 * sites.size());
    try (DataOutputStream out = new DataOutputStream(bytes)) {
      out.writeUTF(className.replace('/', '.'));
      out.writeUTF(sourceFile);
      writeAll(out, losses);
      writeAll(out, remarks);
      out.writeInt(sites.size());
      for (Site site : sites) {
        site.writeTo(out);
      }
      out.write(woven);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  /** Returns the constant that stands for the site's id. */
  int add(Site site) {
    sites.add(site);
    return firstPlaceholder + sites.size() - 1;
  }

  int siteCount() {
    return sites.size();
  }

  void lose(String what, String reason) {
    losses.add(describe(what) + " is not recorded: " + reason);
  }

  void remark(String method, String remark) {
    remarks.add(describe(method) + ": " + remark);
  }

  void complete(byte[] classFile) {
    woven = sites.isEmpty() && !hasHook ? woven : classFile;
  }

  static void writeAll(DataOutputStream out, List<String> texts) throws IOException {
    out.writeInt(texts.size());
    for (String text : texts) {
      out.writeUTF(text);
    }
  }

  private String describe(String method) {
    int parameters = method.indexOf('(');
    return className.replace('/', '.')
        + '.'
        + (parameters < 0 ? method : method.substring(0, parameters));
  }
}
