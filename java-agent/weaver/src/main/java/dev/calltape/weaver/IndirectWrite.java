package dev.calltape.weaver;

import dev.calltape.weaver.classfile.ClassFile;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;

/**
 * A call that may write a field through an atomic updater, a {@code VarHandle}, a {@code
 * MethodHandle} or {@code Unsafe}. Only when it runs can the field be known.
 */
final class IndirectWrite {
  static final String FIELD = "java/lang/reflect/Field";
  static final String LOOKUP = "java/lang/invoke/MethodHandles$Lookup";
  static final String VAR_HANDLE = "java/lang/invoke/VarHandle";
  private static final String METHOD_HANDLE = "java/lang/invoke/MethodHandle";
  private static final String INT_UPDATER = "java/util/concurrent/atomic/AtomicIntegerFieldUpdater";
  private static final String LONG_UPDATER = "java/util/concurrent/atomic/AtomicLongFieldUpdater";
  private static final String REFERENCE_UPDATER =
      "java/util/concurrent/atomic/AtomicReferenceFieldUpdater";
  private static final String UNSAFE = "sun/misc/Unsafe";
  private static final String INTERNAL_UNSAFE = "jdk/internal/misc/Unsafe";

  /** The classes of which any call is probed for a write. */
  private static final String[] OWNERS = {
    FIELD,
    LOOKUP,
    VAR_HANDLE,
    METHOD_HANDLE,
    INT_UPDATER,
    LONG_UPDATER,
    REFERENCE_UPDATER,
    UNSAFE,
    INTERNAL_UNSAFE
  };

  final SiteKind kind;
  final Type[] arguments;

  /** How many arguments say where it writes: none, the object, or that and an offset. */
  final int coordinates;

  private IndirectWrite(SiteKind kind, Type[] arguments, int coordinates) {
    this.kind = kind;
    this.arguments = arguments;
    this.coordinates = coordinates;
  }

  static boolean isPossibleIn(ClassFile file) {
    for (String owner : OWNERS) {
      if (file.refersTo(owner)) {
        return true;
      }
    }
    return false;
  }

  static @Nullable IndirectWrite of(String owner, String name, String descriptor) {
    switch (owner) {
      case INT_UPDATER:
      case LONG_UPDATER:
      case REFERENCE_UPDATER:
        SiteKind kind = kindOf(name);
        return kind == null ? null : new IndirectWrite(kind, Type.getArgumentTypes(descriptor), 1);
      case VAR_HANDLE:
        return ofHandle(kindOf(name), descriptor);
      case METHOD_HANDLE:
        boolean isInvocation = name.equals("invoke") || name.equals("invokeExact");
        return isInvocation && descriptor.endsWith(")V")
            ? ofHandle(SiteKind.STORE, descriptor)
            : null;
      case UNSAFE:
      case INTERNAL_UNSAFE:
        return ofUnsafe(kindOf(name), descriptor);
      default:
        return null;
    }
  }

  /** With more coordinates it is a handle of an array, a buffer or a memory segment. */
  private static @Nullable IndirectWrite ofHandle(@Nullable SiteKind kind, String descriptor) {
    if (kind == null) {
      return null;
    }
    Type[] arguments = Type.getArgumentTypes(descriptor);
    int coordinates = arguments.length - valueCount(kind);
    return coordinates == 0 || (coordinates == 1 && Operands.isReference(arguments[0]))
        ? new IndirectWrite(kind, arguments, coordinates)
        : null;
  }

  private static @Nullable IndirectWrite ofUnsafe(@Nullable SiteKind kind, String descriptor) {
    Type[] arguments = Type.getArgumentTypes(descriptor);
    return kind != null
            && descriptor.startsWith("(Ljava/lang/Object;J")
            && arguments.length == 2 + valueCount(kind)
        ? new IndirectWrite(kind, arguments, 2)
        : null;
  }

  /** A name may go on with a type or a memory order. */
  private static @Nullable SiteKind kindOf(String name) {
    if (startsWith(name, "set", "lazySet", "put", "getAndSet") || name.endsWith("AndGet")) {
      return SiteKind.STORE;
    } else if (startsWith(name, "compareAndSet", "weakCompareAndSet", "compareAndSwap")) {
      return SiteKind.STORE_IF_TRUE;
    } else if (name.startsWith("compareAndExchange")) {
      return SiteKind.EXCHANGE;
    } else if (startsWith(name, "getAndAdd", "getAndIncrement", "getAndDecrement")) {
      return SiteKind.ADD;
    } else if (name.startsWith("getAndBitwiseOr")) {
      return SiteKind.OR;
    } else if (name.startsWith("getAndBitwiseAnd")) {
      return SiteKind.AND;
    } else if (name.startsWith("getAndBitwiseXor")) {
      return SiteKind.XOR;
    }
    return startsWith(name, "getAndUpdate", "getAndAccumulate") ? SiteKind.UPDATE : null;
  }

  private static boolean startsWith(String name, String... starts) {
    for (String start : starts) {
      if (name.startsWith(start)) {
        return true;
      }
    }
    return false;
  }

  private static int valueCount(SiteKind kind) {
    return kind == SiteKind.STORE_IF_TRUE || kind == SiteKind.EXCHANGE ? 2 : 1;
  }

  /** Whether it takes the call's result to know what was stored, or that anything was. */
  boolean needsResult() {
    return kind != SiteKind.STORE && kind != SiteKind.UPDATE;
  }
}
