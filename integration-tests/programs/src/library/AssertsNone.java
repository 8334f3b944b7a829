import dev.calltape.Calls;
import dev.calltape.Calltape;
import dev.calltape.Recorder;
import dev.calltape.Recording;
import dev.calltape.Tape;
import java.nio.file.Paths;
import java.util.concurrent.CompletableFuture;

/** Asserts that calls were not made, which were. It runs from its source. */
public final class AssertsNone {
  interface Mailer {
    void send();
  }

  static final class SmtpMailer implements Mailer {
    @Override
    public void send() {}
  }

  static void parse(int number) {}

  static native void parse(String text);

  static void later() {}

  public static void main(String[] names) {
    Recording block =
        Calltape.record(
            "block",
            () -> {
              new SmtpMailer().send();
              CompletableFuture.runAsync(AssertsNone::later).join();
              try {
                parse("native");
              } catch (UnsatisfiedLinkError expected) {
                // It was called all the same.
              }
            });
    Tape copy = Recorder.dump(Paths.get("copy.tape"));
    for (String name : names) {
      for (Calls calls : new Calls[] {block.calls(), copy.calls()}) {
        try {
          calls.to(name).assertNone();
          System.out.println(name + " passed");
        } catch (AssertionError refusal) {
          System.out.println(refusal.getMessage().lines().findFirst().get());
        }
      }
    }
  }
}
