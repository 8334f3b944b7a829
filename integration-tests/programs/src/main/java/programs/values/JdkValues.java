package programs.values;

import java.io.File;
import java.math.BigDecimal;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Paths;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;
import programs.Expect;

/** The JDK's values, as people write them. */
public final class JdkValues {
  public static void main(String[] args) throws ReflectiveOperationException {
    for (String number :
        new String[] {
          "0", "12.50", "-0.000001", "1E-7", "1.5E+30", "123456789012345678901234567890.5"
        }) {
      Expect.showsAsPrinted(new BigDecimal(number), new BigDecimal(number).toBigInteger());
    }
    LocalDateTime leap = LocalDateTime.of(2024, 2, 29, 13, 5, 0, 120_000_000);
    ZonedDateTime zoned = leap.atZone(ZoneId.of("Europe/Paris"));
    Expect.showsAsPrinted(
        leap,
        leap.toLocalDate(),
        leap.toLocalTime(),
        LocalTime.NOON,
        LocalDate.of(-1, 1, 1),
        zoned,
        zoned.toInstant(),
        zoned.toOffsetDateTime(),
        zoned.toOffsetDateTime().toOffsetTime(),
        zoned.getZone(),
        ZoneOffset.UTC,
        Instant.EPOCH);
    Expect.showsAsPrinted(
        Duration.ZERO,
        Duration.ofMillis(-1500),
        Duration.ofMinutes(61).plusNanos(7),
        Period.of(1, 0, -3),
        Period.ZERO,
        Year.of(2024),
        YearMonth.of(2024, 2),
        MonthDay.of(2, 29));
    Expect.showsAsPrinted(
        new UUID(1, -1),
        URI.create("https://example.org/a?b=1#c"),
        URI.create("https://example.org/a/b").resolve("../c"),
        new File("/tmp/a b"),
        Paths.get("src", "main"),
        Pattern.compile("a+"),
        StandardCharsets.UTF_8);
    Expect.shows(Optional.empty(), "Optional.empty");
    Expect.shows(Optional.of("tea"), "Optional(\"tea\")");
    Expect.shows(OptionalInt.of(3), "Optional(3)");
    Expect.shows(new StringBuilder("ab").append('c'), "StringBuilder(\"abc\")");
    Expect.shows(new StringBuffer("5 €"), "StringBuffer(\"5 €\")");
    Expect.shows(new AtomicInteger(1), "AtomicInteger(1)");
    Expect.shows(new AtomicLong(2), "AtomicLong(2)");
    Expect.shows(new AtomicBoolean(true), "AtomicBoolean(true)");
    Expect.shows(new AtomicReference<>(DayOfWeek.MONDAY), "AtomicReference(DayOfWeek.MONDAY)");
    Expect.shows(
        String.class.getMethod("indexOf", String.class, int.class), "String.indexOf(String, int)");
    Expect.shows(int[].class, "int[].class");
    Expect.shows(new Thread("worker"), "Thread(worker #*)");
  }
}
