package dev.calltape.agent;

import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.List;

/**
 * Defines the probe's classes in {@code java.lang}, which every class loader delegates and every
 * module reads. The boot class path is left alone, since appending to it turns class-data sharing
 * off.
 */
final class ProbeClasses {
  private static final String PREFIX = "java.lang.Calltape";
  private static final String[] NAMES = {
    "Probe",
    "BusyProbe",
    "Events",
    "Steps",
    "LoopSteps",
    "Loops",
    "StepEvents",
    "RecordingCount",
    "Seat",
    "Counts",
    "Words",
    "Recordings",
    "Values",
    "Plan",
    "Loads",
    "Snapshot",
    "Walks",
    "Agents",
    "Handles",
    "Standby",
    "Bridge",
    "Control",
    "Harness",
    "Engines",
    "Aside",
    "Tasks",
    "Scopes",
    "Givings",
    "Runs",
    "Queues",
    "Streams",
    "Accessors",
    "Requests",
    "Server",
    "Serving",
    "Served",
    "Channels"
  };

  private ProbeClasses() {}

  static boolean areDefined() {
    try {
      Class.forName(PREFIX + NAMES[0], false, null);
      return true;
    } catch (ClassNotFoundException expected) {
      return false;
    }
  }

  static void define(AgentJar jar, Instrumentation instrumentation)
      throws IOException, ReflectiveOperationException {
    List<byte[]> classFiles = new ArrayList<>();
    for (String name : NAMES) {
      classFiles.add(jar.read((PREFIX + name).replace('.', '/') + ".class"));
    }
    if (System.getProperty("java.specification.version", "").startsWith("1.")) {
      defineOnJava8(classFiles);
    } else {
      JavaLangDefiner.define(
          classFiles, jar.read(JavaLangDefiner.HELPER_CLASS_FILE), instrumentation);
    }
  }

  private static void defineOnJava8(List<byte[]> classFiles) throws ReflectiveOperationException {
    Class<?> unsafe = Class.forName("sun.misc.Unsafe");
    Field instance = unsafe.getDeclaredField("theUnsafe");
    instance.setAccessible(true);
    Method define =
        unsafe.getMethod(
            "defineClass",
            String.class,
            byte[].class,
            int.class,
            int.class,
            ClassLoader.class,
            ProtectionDomain.class);
    for (byte[] classFile : classFiles) {
      define.invoke(instance.get(null), null, classFile, 0, classFile.length, null, null);
    }
  }
}
