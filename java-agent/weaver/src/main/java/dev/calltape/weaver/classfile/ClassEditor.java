package dev.calltape.weaver.classfile;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.ClassTooLargeException;
import org.objectweb.asm.MethodTooLargeException;

/** Makes a copy of a class in which some methods have other code. */
public final class ClassEditor {
  private static final int MAX_COUNT = 0xffff;
  private static final int CONSTANT_COUNT_OFFSET = 8;

  public final ClassFile file;
  public final Constants constants;

  /** All that follows the constant pool. */
  private final Bytes members;

  private final Map<String, Map<Integer, Integer>> farJumps = new HashMap<>();
  private int copiedUntil;

  public ClassEditor(ClassFile file) {
    this.file = file;
    constants = new Constants(file);
    members = new Bytes(2 * (file.bytes.length - file.constantsEnd));
    copiedUntil = file.constantsEnd;
  }

  /**
   * Takes methods in their order.
   *
   * @throws MethodTooLargeException if the code does not fit a method
   */
  public void replace(Method method, CodeEditor code, List<Frame> frames) {
    if (!code.fits()) {
      throw new MethodTooLargeException(
          file.name, method.name, method.descriptor, code.out.position());
    }
    copyUntil(code.original.attribute);
    code.writeTo(members, frames);
    copiedUntil = file.skipAttribute(code.original.attribute);
    if (!code.out.farJumps.isEmpty()) {
      farJumps.put(method.key(), code.out.farJumps);
    }
  }

  /** Throws {@link ClassTooLargeException} or {@link MethodTooLargeException} if need be. */
  public byte[] finish() {
    if (constants.count() > MAX_COUNT) {
      throw new ClassTooLargeException(file.name, constants.count());
    }
    copyUntil(file.bytes.length);
    Bytes out = new Bytes(file.constantsEnd + constants.added.size() + members.size());
    out.write(file.bytes, 0, file.constantsEnd);
    out.setShort(CONSTANT_COUNT_OFFSET, constants.count());
    out.append(constants.added);
    out.append(members);
    return farJumps.isEmpty() ? out.toByteArray() : FarJumps.widen(out.toByteArray(), farJumps);
  }

  private void copyUntil(int offset) {
    members.write(file.bytes, copiedUntil, offset - copiedUntil);
    copiedUntil = offset;
  }
}
