package dev.calltape.weaver;

import java.io.DataOutputStream;
import java.io.IOException;
import java.util.Collections;
import java.util.List;

/** A place whose probe passes an id. */
final class Site {
  enum Kind {
    METHOD('m'),
    CATCH('c'),
    WRITE('w'),
    REFLECTIVE_WRITE('r'),
    UNSEEN_WRITES('?'),

    // Those of an indirect write. The native library's weaving.rs says what each stores.
    STORE('='),
    STORE_IF_TRUE('t'),
    EXCHANGE('x'),
    ADD('+'),
    OR('|'),
    AND('&'),
    XOR('^'),
    UPDATE('u');

    private final char code;

    Kind(char code) {
      this.code = code;
    }
  }

  private final Kind kind;
  private final String method;
  int line;

  /** Where its constant lies in the woven class. */
  int idOffset;

  /** Of the method, of the field that is written, or of an indirect write's operands. */
  String descriptor = "";

  boolean isStatic;
  boolean isSuspend;
  int captured;
  List<String> parameterNames = Collections.emptyList();

  /** Where the field is not known, this and the next name the method that is called. */
  String fieldClass = "";

  String fieldName = "";

  Site(Kind kind, String method, int line) {
    this.kind = kind;
    this.method = method;
    this.line = line;
  }

  void writeTo(DataOutputStream out) throws IOException {
    out.writeByte(kind.code);
    out.writeInt(idOffset);
    out.writeUTF(method);
    out.writeInt(line);
    out.writeUTF(descriptor);
    out.writeBoolean(isStatic);
    out.writeBoolean(isSuspend);
    out.writeByte(captured);
    Weaving.writeAll(out, parameterNames);
    out.writeUTF(fieldClass.replace('/', '.'));
    out.writeUTF(fieldName);
  }
}
