package dev.calltape.unpacking;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.StringReader;
import org.junit.jupiter.api.Test;

class PlatformTest {
  private static boolean isMusl(String... files) throws IOException {
    StringBuilder maps =
        new StringBuilder("55d0c8a00000-55d0c8a01000 r--p 00000000 fe:00 7 /opt/jdk/bin/java\n");
    for (String file : files) {
      maps.append("7f1c2e400000-7f1c2e428000 r-xp 00000000 fe:00 9     ").append(file).append('\n');
    }
    return Platform.mapsMusl(new BufferedReader(new StringReader(maps.toString())));
  }

  @Test
  void theMappedCLibraryDecides() throws IOException {
    assertThat(isMusl("[heap]", "/lib/ld-musl-x86_64.so.1")).isTrue();
    assertThat(isMusl("/usr/lib/x86_64-linux-gnu/libc.so.6")).isFalse();
    assertThat(isMusl("/usr/lib64/libc-2.17.so")).isFalse();
    assertThat(isMusl("/opt/musl-tools/libjli.so", "/usr/glibc-compat/lib/libc.so.6")).isFalse();
  }
}
