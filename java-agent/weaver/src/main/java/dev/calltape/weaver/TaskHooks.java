package dev.calltape.weaver;

import static dev.calltape.weaver.TaskShapes.CALLABLE;
import static dev.calltape.weaver.TaskShapes.NOT_GIVEN;
import static dev.calltape.weaver.TaskShapes.RUNNABLE;

import dev.calltape.weaver.classfile.ClassFile;
import dev.calltape.weaver.classfile.Code;
import dev.calltape.weaver.classfile.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Finds, by their shape alone, the methods that are given a task and the calls that run one. In an
 * own class it also finds the calls of blocking queues.
 */
final class TaskHooks {
  private static final String CONCURRENT = "java/util/concurrent/";
  private static final List<String> PUTS =
      Arrays.asList("put", "offer", "add", "transfer", "tryTransfer", "push");
  private static final List<String> TAKES = Arrays.asList("take", "poll", "remove", "pop");

  private final ClassFile file;
  private final Method method;
  private final Code code;
  private final boolean isOwn;

  /** Each without the method. */
  private final Set<String> lines = new LinkedHashSet<>();

  private final Set<String> runs = new LinkedHashSet<>();

  /** On queues that do not block. */
  private final Set<String> plainPuts = new LinkedHashSet<>();

  private boolean takesFromQueue;
  private boolean castsToTask;
  private boolean mayKeepTask;

  private TaskHooks(ClassFile file, Method method, Code code, boolean isOwn) {
    this.file = file;
    this.method = method;
    this.code = code;
    this.isOwn = isOwn;
  }

  /** A line that is one word asks for them. */
  static List<Hook> in(ClassFile file, WeavingOptions options) {
    List<String> asked = Arrays.asList(options.hooks.split("\n", -1));
    boolean isOwn = asked.contains("own-tasks");
    List<TaskHooks> finders = new ArrayList<>();
    for (Method method : file.methods) {
      if ((isOwn || asked.contains("tasks")) && method.code != null && canHaveHooks(method)) {
        finders.add(new TaskHooks(file, method, method.code, isOwn).scan());
      }
    }
    List<Hook> hooks = new ArrayList<>();
    List<Hook> puts = new ArrayList<>();
    boolean drainsTasks = false;
    for (TaskHooks finder : finders) {
      String key = finder.method.key();
      boolean drains = finder.drainsWith(finders);
      for (String line : finder.lines(drains)) {
        hooks.add(new Hook(key + ' ' + line, options));
      }
      for (String call : finder.plainPuts) {
        puts.add(new Hook(key + ' ' + Hook.AROUND + call + " Runs.queueing argument", options));
      }
      drainsTasks |= drains;
    }
    if (drainsTasks) {
      hooks.addAll(puts);
    }
    return hooks;
  }

  /** The notation of hooks has no room for the spaces that Kotlin allows in a name. */
  private static boolean canHaveHooks(Method method) {
    return !method.name.equals("<init>") && method.key().indexOf(' ') < 0;
  }

  private TaskHooks scan() {
    for (int pc = 0, previous = 0; pc < code.length; previous = pc, pc = code.after(pc)) {
      int opcode = code.opcodeAt(pc);
      if (opcode == Opcodes.INVOKEVIRTUAL || opcode == Opcodes.INVOKEINTERFACE) {
        seeCall(code.ownerAt(pc), code.nameAt(pc), code.descriptorAt(pc), previous);
      } else {
        castsToTask |= opcode == Opcodes.CHECKCAST && code.classAt(pc).equals("java/lang/Runnable");
        mayKeepTask |=
            opcode == Opcodes.PUTFIELD
                || opcode == Opcodes.AASTORE
                || opcode == Opcodes.INVOKESPECIAL
                || opcode == Opcodes.INVOKEDYNAMIC;
      }
    }
    return this;
  }

  /** Whether it runs a task that it takes from a queue, or has from a method that does. */
  private boolean drainsWith(List<TaskHooks> others) {
    if (runs.isEmpty() || takesFromQueue) {
      return !runs.isEmpty();
    }
    for (TaskHooks other : others) {
      boolean isFed =
          other.takesFromQueue
              && other.castsToTask
              && ((other.method.descriptor.endsWith(")" + RUNNABLE) && calls(other.method))
                  || (method.descriptor.contains(RUNNABLE) && other.calls(method)));
      if (isFed) {
        return true;
      }
    }
    return false;
  }

  private boolean calls(Method callee) {
    return TaskShapes.calls(file, code, callee);
  }

  private Set<String> lines(boolean drains) {
    for (String call : runs) {
      String probe =
          drains ? "draining" : TaskShapes.holdsOthersTasks(file) ? "running" : "calling";
      lines.add(Hook.AROUND + call + " Runs." + probe + " receiver");
    }
    if (runs.isEmpty() || mayKeepTask) {
      addIfGiven();
    }
    return lines;
  }

  private void seeCall(String owner, String name, String descriptor, int previousPc) {
    boolean isCallable = owner.equals(CONCURRENT + "Callable") && name.equals("call");
    if (isCallable || (name.equals("run") && descriptor.equals("()V"))) {
      if (!TaskShapes.readsOwnTask(file, code, previousPc)) {
        runs.add(name + descriptor);
      }
      return;
    }
    mayKeepTask |= !descriptor.startsWith("()");
    if (owner.equals(CONCURRENT + "Executor") && name.equals("execute")) {
      lines.add(Hook.AROUND + name + descriptor + " Givings.toLambda receiver argument");
    } else if (owner.endsWith("Queue") || owner.endsWith("Deque") || owner.endsWith("LinkedList")) {
      seeCallOfQueue(owner, name, descriptor);
    }
  }

  private void seeCallOfQueue(String owner, String name, String descriptor) {
    String verb = name.replace("First", "").replace("Last", "");
    boolean takes = TAKES.contains(verb) && !descriptor.endsWith("Z");
    boolean takesAll = name.equals("drainTo");
    takesFromQueue |= takes || takesAll;
    boolean puts = PUTS.contains(verb) && descriptor.startsWith("(L");
    if (!owner.startsWith(CONCURRENT) || owner.contains("ConcurrentLinked")) {
      if (puts) {
        plainPuts.add(name + descriptor);
      }
    } else if (isOwn && puts) {
      lines.add(Hook.AROUND + name + descriptor + " Queues.putting receiver argument");
    } else if (isOwn && takes) {
      lines.add(Hook.AROUND + name + descriptor + " Queues.taking receiver");
    } else if (isOwn && takesAll && descriptor.startsWith("(Ljava/util/Collection;")) {
      lines.add(Hook.AROUND + name + descriptor + " Queues.takingAll receiver argument");
    }
  }

  private void addIfGiven() {
    boolean isStatic = (method.access & Opcodes.ACC_STATIC) != 0;
    boolean isLambda = Lambdas.isBody(method);
    int kind = isLambda ? kindOfLambda() : isStatic ? NOT_GIVEN : TaskShapes.givingOf(method);
    int slot = isStatic ? 0 : 1;
    int taskSlot = -1;
    for (Type parameter : Type.getArgumentTypes(method.descriptor)) {
      String type = parameter.getDescriptor();
      if (taskSlot < 0 && (type.equals(RUNNABLE) || type.equals(CALLABLE))) {
        taskSlot = slot;
      }
      slot += parameter.getSize();
    }
    if (kind != NOT_GIVEN && taskSlot >= 0) {
      String probe = isOwn ? "Givings.toOwn " + (isLambda ? "null " : "0 ") : "Givings.to ";
      lines.add(Hook.WITHIN + ' ' + probe + taskSlot + " #" + kind);
    }
  }

  /** An executor that has captured something is told where it is called. */
  private int kindOfLambda() {
    return isOwn && TaskShapes.isLambdaOfExecutor(file, method) ? Shared.GIVEN_NOW : NOT_GIVEN;
  }
}
