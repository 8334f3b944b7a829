package dev.calltape.agent;

import dev.calltape.weaver.Weaver;
import dev.calltape.weaver.WeavingOptions;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;

/**
 * The child JVM of {@code calltape weave}. It answers requests on stdin until that ends. The
 * command's {@code weaver.rs} describes the protocol.
 */
public final class WeaverPipe {
  private final DataInputStream in = new DataInputStream(new BufferedInputStream(System.in));
  private final DataOutputStream out =
      new DataOutputStream(new BufferedOutputStream(new FileOutputStream(FileDescriptor.out)));
  private final String probe;
  private final boolean swapsCollected;

  private WeaverPipe(String probe, boolean swapsCollected) {
    this.probe = probe;
    this.swapsCollected = swapsCollected;
  }

  /** Takes the probe's internal name, and whether there are collected classes to swap in. */
  public static void main(String[] args) throws IOException {
    new WeaverPipe(args[0], Boolean.parseBoolean(args[1])).serve();
  }

  private void serve() throws IOException {
    out.writeBytes("calltape weaver\n");
    out.flush();
    while (in.read() >= 0) {
      int choice = in.readInt();
      String hooks = new String(readBytes(), StandardCharsets.UTF_8);
      answer(readBytes(), choice, hooks);
      out.flush();
    }
  }

  private void answer(byte[] classFile, int choice, String hooks) throws IOException {
    Declarations declarations;
    try {
      declarations = Declarations.of(classFile, probe);
    } catch (RuntimeException unreadable) {
      refuse(unreadable);
      return;
    }
    write(declarations);
    try {
      byte[] redirected = swapsCollected ? DefineCalls.redirect(classFile) : null;
      if (redirected != null) {
        out.writeByte('r');
        writeBytes(redirected);
      }
      byte[] original = redirected == null ? classFile : redirected;
      WeavingOptions options = new WeavingOptions(probe, choice, hooks, this::hasRecordedFields);
      boolean isWanted = choice != 0 || !hooks.isEmpty();
      byte[] weaving = isWanted ? Weaver.weave(original, options).toBytes() : new byte[0];
      out.writeByte('w');
      writeBytes(weaving);
    } catch (RuntimeException | LinkageError e) {
      refuse(e);
    }
  }

  private void refuse(Throwable cause) throws IOException {
    boolean explainsItself =
        cause instanceof IllegalArgumentException && cause.getMessage() != null;
    out.writeByte('e');
    writeText(explainsItself ? String.valueOf(cause.getMessage()) : "its class file is malformed");
  }

  private boolean hasRecordedFields(String className) {
    try {
      out.writeByte('q');
      writeText(className.replace('/', '.'));
      out.flush();
      return in.readBoolean();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void write(Declarations declared) throws IOException {
    out.writeByte('d');
    writeText(declared.name);
    writeText(declared.module);
    out.writeBoolean(declared.callsProbe);
    out.writeBoolean(declared.hasMain);
    out.writeInt(declared.fields.size());
    for (Declarations.Field field : declared.fields) {
      writeText(field.name);
      writeText(field.descriptor);
      out.writeInt(field.modifiers);
    }
  }

  private byte[] readBytes() throws IOException {
    byte[] bytes = new byte[in.readInt()];
    in.readFully(bytes);
    return bytes;
  }

  private void writeText(String text) throws IOException {
    writeBytes(text.getBytes(StandardCharsets.UTF_8));
  }

  private void writeBytes(byte[] bytes) throws IOException {
    out.writeInt(bytes.length);
    out.write(bytes);
  }
}
