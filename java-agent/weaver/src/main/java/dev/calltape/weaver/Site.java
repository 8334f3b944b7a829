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
    REFLECTIVE_WRITE('r');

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

  /** Of the method, or of the field that is written. */
  String descriptor = "";

  boolean isStatic;
  boolean isSuspend;
  int captured;
  List<String> parameterNames = Collections.emptyList();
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
