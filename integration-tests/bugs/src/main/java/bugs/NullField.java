package bugs;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;

/** The text has a postal code, but under a name that Jackson has been told to ignore. */
public final class NullField {
  public static final class Address {
    public String city;
    public String postalCode;
  }

  public static void main(String[] args) throws Exception {
    ObjectMapper mapper =
        new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);
    Address address =
        mapper.readValue("{\"city\":\"Bergen\",\"postal_code\":\"5003\"}", Address.class);
    System.out.println(address.postalCode + " " + address.city);
  }
}
