package programs.values;

import static programs.Compared.expect;
import static programs.Compared.iterated;
import static programs.Compared.printed;
import static programs.Compared.see;

import java.io.ByteArrayOutputStream;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.NoSuchFileException;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.YearMonth;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Date;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.TimeZone;
import java.util.logging.Level;
import javax.crypto.spec.SecretKeySpec;
import javax.xml.namespace.QName;

/**
 * Dates, addresses, locales, exceptions with a message of their own, and the heirs of collections.
 */
@SuppressWarnings({"JavaUtilDate", "deprecation"})
public final class SmallValues {
  static final class Attributes extends LinkedHashMap<String, Integer> {}

  static final class Cart extends ArrayList<Integer> {
    final String owner = "ann";
  }

  /** Its inherited items are not the ones that it shows. */
  static final class Filtered extends ArrayList<Integer> {
    @Override
    public Iterator<Integer> iterator() {
      return Collections.emptyIterator();
    }
  }

  public static void main(String[] args) throws Exception {
    // Nothing has asked for the default zone yet.
    Date date = new Date(1_709_251_200_000L);
    printed(date, date);
    for (String zone :
        Arrays.asList("Europe/Oslo", "America/New_York", "Asia/Kolkata", "UTC", "GMT+05:45")) {
      TimeZone.setDefault(TimeZone.getTimeZone(zone));
      printed(date, new Date(1_720_000_000_000L), Time.valueOf("10:00:01"));
      for (String day :
          Arrays.asList(
              "2024-03-01", "0001-01-01", "1500-02-28", "1850-03-01", "2100-07-01", "9999-12-31")) {
        printed(java.sql.Date.valueOf(day), Timestamp.valueOf(day + " 23:59:59.0120"));
      }
    }
    see(new Date(1500));
    expect(new Date(1500) + " +500 ms");
    printed(Timestamp.valueOf("1969-12-31 10:00:00"), YearMonth.of(10_000, 1));
    addresses();
    printed(
        Locale.ROOT, Locale.US, Locale.FRENCH, new Locale("", "NO"), new Locale("no", "", "NY"));
    for (String tag :
        Arrays.asList("zh-Hant-TW", "sr-Latn", "th-TH-u-nu-thai", "sr-Latn-RS-x-a", "en-x-a")) {
      printed(Locale.forLanguageTag(tag));
    }
    BitSet bits = BitSet.valueOf(new long[] {10, 1});
    see(bits);
    expect("BitSet(" + bits + ")");
    printed(Level.FINE);
    see(new QName("urn:a", "b"));
    expect("{namespaceURI=\"urn:a\", localPart=\"b\", prefix=\"\"}");
    see(new SecretKeySpec(new byte[] {1}, "AES"));
    expect("SecretKeySpec");
    exceptions();
    heirs();
  }

  private static void addresses() throws Exception {
    byte[] long6 = {0x20, 1, 0xd, (byte) 0xb8, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1};
    InetAddress named = InetAddress.getByAddress("db", new byte[] {10, 0, 0, (byte) 200});
    printed(new URL("https://example.org:8443/a?b=1#c"), new URL("jar:file:/a.jar!/b"));
    printed(named, InetAddress.getByAddress(long6), Inet6Address.getByAddress("h", long6, 3));
    printed(new InetSocketAddress(named, 80));
    InetSocketAddress unresolved = InetSocketAddress.createUnresolved("db", 5432);
    see(unresolved);
    expect(unresolved.getHostString() + "/<unresolved>:" + unresolved.getPort());
  }

  private static void exceptions() {
    NoSuchFileException missing = new NoSuchFileException("prices.csv");
    see(missing);
    expect("{file=\"" + missing.getMessage() + "\", other=null, detailMessage=null} at *");
    URISyntaxException wrong = new URISyntaxException("a b", "a space", 1);
    see(wrong);
    expect("{input=\"a b\", index=1, detailMessage=\"" + wrong.getReason() + "\"} at *");
    see(new Prefixed("late") {});
    expect("{detailMessage=\"late\"} at *");
    Exception printing = new Printing("late");
    see(printing);
    expect("SmallValues.Printing(\"" + printing.getMessage() + "\") at *");
  }

  @SuppressWarnings("serial")
  static class Prefixed extends NullPointerException {
    Prefixed(String reason) {
      super(reason);
    }

    @Override
    public String getMessage() {
      return "refused: " + super.getMessage();
    }
  }

  @SuppressWarnings({"serial", "OverrideThrowableToString"})
  static class Printing extends Exception {
    Printing(String message) {
      super(message);
    }

    @Override
    public String toString() {
      return "printed";
    }
  }

  private static void heirs() {
    Map<String, Integer> attributes = new Attributes();
    attributes.put("b", 1);
    attributes.put("a", 2);
    iterated(attributes, Collections.unmodifiableMap(attributes));
    Cart cart = new Cart();
    cart.add(7);
    see(cart);
    expect("{owner=\"ann\", super=" + cart + "}");
    AbstractList<Integer> filtered = new Filtered();
    filtered.add(7);
    see(filtered);
    expect("SmallValues.Filtered");
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    bytes.write('a');
    see(bytes);
    expect("ByteArrayOutputStream \"" + bytes + "\"");
  }
}
