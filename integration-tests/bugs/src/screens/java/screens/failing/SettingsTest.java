package screens.failing;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.fasterxml.jackson.databind.ObjectMapper;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SettingsTest {
  record Settings(String host, int port) {
    Settings {
      checkPort(port);
    }

    private static void checkPort(int port) {
      if (port > 9999) {
        throw new IllegalArgumentException("no such port");
      }
    }
  }

  private Settings settings;

  @BeforeEach
  void load() throws Exception {
    settings = new ObjectMapper().readValue("{\"host\":\"db\",\"port\":15432}", Settings.class);
  }

  // Shows: checkPort(port: 15432) threw IllegalArgumentException*
  @Test
  void theFailureLiesInTheSetUp() {
    assertEquals("db", settings.host());
  }
}
