package stepping;

import com.sun.jdi.AbsentInformationException;
import com.sun.jdi.Bootstrap;
import com.sun.jdi.IncompatibleThreadStateException;
import com.sun.jdi.LocalVariable;
import com.sun.jdi.Location;
import com.sun.jdi.VirtualMachine;
import com.sun.jdi.connect.Connector;
import com.sun.jdi.connect.LaunchingConnector;
import com.sun.jdi.event.BreakpointEvent;
import com.sun.jdi.event.ClassPrepareEvent;
import com.sun.jdi.event.Event;
import com.sun.jdi.event.EventSet;
import com.sun.jdi.event.LocatableEvent;
import com.sun.jdi.event.StepEvent;
import com.sun.jdi.event.VMDisconnectEvent;
import com.sun.jdi.request.ClassPrepareRequest;
import com.sun.jdi.request.EventRequestManager;
import com.sun.jdi.request.StepRequest;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Takes a class path and a main class, and steps through each instruction in that class's package.
 * Before each it prints the depth, method, pc, line and visible locals, with tabs between.
 */
public final class Stepper {
  private final StringBuilder out = new StringBuilder();
  private final Deque<Locals> calls = new ArrayDeque<>();
  private final Map<Location, List<LocalVariable>> visible = new HashMap<>();

  public static void main(String[] args) throws Exception {
    VirtualMachine debuggee = launch(args[0], args[1]);
    try {
      Stepper stepper = new Stepper();
      stepper.follow(debuggee, args[1]);
      System.out.print(stepper.out);
      debuggee.process().getErrorStream().transferTo(System.err);
      System.exit(debuggee.process().waitFor());
    } finally {
      debuggee.process().destroy();
    }
  }

  private static VirtualMachine launch(String classPath, String mainClass) throws Exception {
    LaunchingConnector connector = Bootstrap.virtualMachineManager().defaultConnector();
    Map<String, Connector.Argument> arguments = connector.defaultArguments();
    arguments.get("options").setValue("-Xint -XX:+UseSerialGC -cp \"" + classPath + '"');
    arguments.get("main").setValue(mainClass);
    return connector.launch(arguments);
  }

  private void follow(VirtualMachine debuggee, String mainClass) throws Exception {
    EventRequestManager requests = debuggee.eventRequestManager();
    ClassPrepareRequest preparation = requests.createClassPrepareRequest();
    preparation.addClassFilter(mainClass);
    preparation.enable();
    while (true) {
      EventSet events = debuggee.eventQueue().remove();
      for (Event event : events) {
        if (event instanceof ClassPrepareEvent prepared) {
          Location start = prepared.referenceType().methodsByName("main").get(0).location();
          requests.createBreakpointRequest(start).enable();
        } else if (event instanceof BreakpointEvent start) {
          print(start);
          StepRequest steps =
              requests.createStepRequest(
                  start.thread(), StepRequest.STEP_MIN, StepRequest.STEP_INTO);
          steps.addClassFilter(mainClass.substring(0, mainClass.lastIndexOf('.')) + ".*");
          steps.setSuspendPolicy(StepRequest.SUSPEND_EVENT_THREAD);
          steps.enable();
        } else if (event instanceof StepEvent step) {
          print(step);
        } else if (event instanceof VMDisconnectEvent) {
          return;
        }
      }
      events.resume();
    }
  }

  /** No method calls itself, so the depth changes only with the method. */
  private void print(LocatableEvent stop)
      throws IncompatibleThreadStateException, AbsentInformationException {
    Location place = stop.location();
    if (calls.isEmpty() || !calls.peek().method.equals(place.method())) {
      int depth = stop.thread().frameCount();
      while (calls.size() > depth) {
        calls.pop();
      }
      if (calls.size() < depth) {
        calls.push(new Locals(place.method()));
      }
    }
    if (!visible.containsKey(place)) {
      visible.put(place, stop.thread().frame(0).visibleVariables());
    }
    out.append(calls.size()).append('\t');
    out.append(place.declaringType().name()).append('.').append(place.method().name());
    out.append('\t').append(place.codeIndex()).append('\t').append(place.lineNumber());
    calls.peek().at(stop, visible.get(place)).forEach(out::append);
    out.append('\n');
  }
}
