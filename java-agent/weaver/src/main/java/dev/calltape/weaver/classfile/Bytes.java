package dev.calltape.weaver.classfile;

import java.io.OutputStream;
import java.util.Arrays;

/** A growing array of big-endian data. Unlike the JDK's, it takes no lock for each byte. */
public final class Bytes extends OutputStream {
  private byte[] data;
  private int size;

  public Bytes(int capacity) {
    data = new byte[capacity];
  }

  @Override
  public void write(int value) {
    makeRoom(1);
    data[size++] = (byte) value;
  }

  @Override
  public void write(byte[] source, int offset, int length) {
    makeRoom(length);
    System.arraycopy(source, offset, data, size, length);
    size += length;
  }

  /** Nothing may be set after this, since a full array is not copied. */
  public byte[] toByteArray() {
    return size == data.length ? data : Arrays.copyOf(data, size);
  }

  int size() {
    return size;
  }

  void append(Bytes other) {
    write(other.data, 0, other.size);
  }

  void writeShort(int value) {
    makeRoom(2);
    setShort(size, value);
    size += 2;
  }

  void writeInt(int value) {
    writeShort(value >> 16);
    writeShort(value);
  }

  void setShort(int offset, int value) {
    data[offset] = (byte) (value >> 8);
    data[offset + 1] = (byte) value;
  }

  void setInt(int offset, int value) {
    setShort(offset, value >> 16);
    setShort(offset + 2, value);
  }

  /** Returns what {@link #endAttribute} takes. */
  int beginAttribute(int name) {
    writeShort(name);
    writeInt(0);
    return size;
  }

  void endAttribute(int content) {
    setInt(content - 4, size - content);
  }

  private void makeRoom(int length) {
    if (length > data.length - size) {
      data = Arrays.copyOf(data, Math.max(2 * data.length, size + length));
    }
  }
}
