package programs.bytecode;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Base64;

/** Prints all that reflection and serialisation see of a woven class. */
public final class ClassShape {
  static final class Account implements Serializable {
    long cents = 250;

    long balance() {
      return cents;
    }
  }

  public static void main(String[] args) throws IOException {
    System.out.println(ObjectStreamClass.lookup(Account.class).getSerialVersionUID());
    for (Object[] members :
        new Object[][] {
          Account.class.getDeclaredFields(),
          Account.class.getDeclaredMethods(),
          Account.class.getDeclaredConstructors(),
          Account.class.getInterfaces()
        }) {
      System.out.println(Arrays.toString(members));
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(new Account());
    }
    System.out.println(
        Base64.getEncoder().encodeToString(bytes.toByteArray()) + new Account().balance());
  }
}
