package workloads.lending;

import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;

/** A small lending library. Its tests are the benchmark's Spring Boot suite. */
@SpringBootApplication
class LendingApp {
  @Bean
  Clock clock() {
    return Clock.fixed(Instant.parse("2025-03-10T09:00:00Z"), ZoneOffset.UTC);
  }
}
