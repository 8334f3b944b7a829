package dev.calltape.junit;

import java.lang.reflect.Field;
import org.jspecify.annotations.Nullable;
import org.junit.platform.engine.TestDescriptor;

/**
 * The tasks in which an engine of the JUnit Platform runs each test and container. One makes the
 * test's instance before any listener is told. In a parallel run it does so on any thread, even on
 * one that is waiting within another test. The agent calls the public methods.
 */
public final class PlatformTasks {
  private static final class Task {
    final @Nullable Task outer = INNERMOST.get();
    final Object self;
    final PlatformListener listener;
    final String id;
    final @Nullable RunningTest interrupted;

    Task(Object self, PlatformListener listener, String id) {
      this.self = self;
      this.listener = listener;
      this.id = id;
      interrupted = listener.worker().interrupt();
    }
  }

  private static final ThreadLocal<@Nullable Task> INNERMOST = new ThreadLocal<>();

  private PlatformTasks() {}

  public static void begin(Object task, @Nullable Object none) {
    TestDescriptor descriptor = descriptorOf(task);
    TestDescriptor parent = descriptor == null ? null : descriptor.getParent().orElse(null);
    if (descriptor == null || parent == null) {
      return;
    }
    for (PlatformListener listener : PlatformListener.RUNNING) {
      Node container = listener.started(parent.getUniqueId().toString());
      // A part of a test, such as a row of Spock's that is not reported, stays in that test.
      if (container != null && container.test == null) {
        INNERMOST.set(new Task(task, listener, descriptor.getUniqueId().toString()));
        listener.worker().turnToChildOf(container);
        return;
      }
    }
  }

  @SuppressWarnings("ReferenceEquality")
  public static void end(Object self, @Nullable Object none) {
    Task task = INNERMOST.get();
    if (task != null && task.self == self) {
      Task outer = task.outer;
      INNERMOST.set(outer);
      Node container =
          outer != null && outer.listener == task.listener ? task.listener.started(outer.id) : null;
      task.listener.worker().returnTo(task.interrupted, container);
    }
  }

  private static @Nullable TestDescriptor descriptorOf(Object task) {
    try {
      Field field = task.getClass().getDeclaredField("testDescriptor");
      field.setAccessible(true);
      return (TestDescriptor) field.get(task);
    } catch (ReflectiveOperationException | RuntimeException closedModule) {
      return null;
    }
  }
}
