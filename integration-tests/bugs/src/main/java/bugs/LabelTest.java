package bugs;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A null is made in one place, and fails three calls and one field later. */
class LabelTest {
  static final class Parcel {
    private String city;

    void sendTo(String place) {
      city = place;
    }

    String label() {
      return "TO " + city.toUpperCase(Locale.ROOT);
    }
  }

  private final Map<String, String> cities = new HashMap<>(Map.of("0150", "Oslo"));

  String cityOf(int postalCode) {
    String key = Integer.toString(postalCode);
    return cities.get(key);
  }

  Parcel parcelFor(int postalCode) {
    Parcel parcel = new Parcel();
    String city = cityOf(postalCode);
    parcel.sendTo(city);
    return parcel;
  }

  @Test
  void namesTheCity() {
    Parcel parcel = parcelFor(150);
    assertEquals("TO OSLO", parcel.label());
  }
}
