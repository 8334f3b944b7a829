package programs.loaders;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.HashMap;
import java.util.Map;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.zip.ZipEntry;
import org.apache.felix.framework.FrameworkFactory;
import org.osgi.framework.Bundle;
import org.osgi.framework.launch.Framework;
import programs.ClassFiles;

/** Runs the plugin in a bundle of a real OSGi framework. */
public final class Bundles {
  public static void main(String[] args) throws Exception {
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
    manifest.getMainAttributes().putValue("Bundle-ManifestVersion", "2");
    manifest.getMainAttributes().putValue("Bundle-SymbolicName", "plugin");
    ByteArrayOutputStream jar = new ByteArrayOutputStream();
    try (JarOutputStream out = new JarOutputStream(jar, manifest)) {
      out.putNextEntry(new ZipEntry("programs/loaders/Plugin.class"));
      out.write(ClassFiles.read(Plugin.class.getName()));
    }
    Map<String, String> settings = new HashMap<>();
    settings.put("org.osgi.framework.storage.clean", "onFirstInit");
    settings.put("felix.service.urlhandlers", "false");
    Framework felix = new FrameworkFactory().newFramework(settings);
    felix.start();
    Bundle bundle =
        felix
            .getBundleContext()
            .installBundle("plugin", new ByteArrayInputStream(jar.toByteArray()));
    Class<?> copy = bundle.loadClass(Plugin.class.getName());
    System.out.println(copy.getClassLoader().getClass().getSimpleName() + " " + Plugin.runIn(copy));
    felix.stop();
    felix.waitForStop(0);
  }
}
