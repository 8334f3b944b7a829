package programs.values;

import static programs.Compared.expect;
import static programs.Compared.printed;
import static programs.Compared.see;
import static programs.Compared.text;

import com.google.common.collect.ImmutableBiMap;
import com.google.common.primitives.UnsignedInteger;
import com.google.common.primitives.UnsignedLong;
import com.google.protobuf.Timestamp;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.codehaus.groovy.runtime.GStringImpl;
import org.hibernate.Hibernate;
import org.hibernate.Session;
import org.hibernate.SessionFactory;
import org.hibernate.cfg.Configuration;
import org.junit.ComparisonFailure;
import org.mockito.Mockito;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.PageImpl;
import org.springframework.data.domain.PageRequest;
import org.springframework.http.ResponseEntity;
import org.springframework.validation.FieldError;

/** A library's small objects, its exceptions, and proxies and mocks. */
public final class LibraryObjects {
  public interface Rates {
    int of(String currency);
  }

  @Entity(name = "Owner")
  public static class Owner {
    @Id int id = 1;
    String name;
    @ElementCollection List<Integer> visits;

    public String getName() {
      return name;
    }
  }

  public static void main(String[] args) {
    Owner ann = new Owner();
    ann.name = "ann";
    Page<Owner> page = new PageImpl<>(List.of(ann), PageRequest.of(0, 1), 7);
    for (Object value : List.of(page, Optional.of(page), List.of(page))) {
      see(value);
      expect(
          "*{content=[{id=1, name=\"ann\", visits=null}], pageable={pageNumber=0, pageSize=1, *}, total="
              + page.getTotalElements()
              + "}*");
    }
    FieldError error = new FieldError("owner", "city", "x", false, null, null, "too short");
    see(error);
    expect(
        "{*defaultMessage="
            + text(error.getDefaultMessage())
            + "*field=\"city\", rejectedValue=\"x\"*}");
    ResponseEntity<String> response = ResponseEntity.status(201).header("Location", "/a").body("b");
    see(response);
    expect("{headers=" + text(response.getHeaders()) + ", body=\"b\", status=HttpStatus.CREATED}");
    see(Timestamp.newBuilder().setSeconds(5).build());
    expect("{seconds_=5, nanos_=0}");
    ComparisonFailure failure = new ComparisonFailure("drink", "tea", "tee");
    see(failure);
    expect(
        "{fExpected="
            + text(failure.getExpected())
            + ", fActual="
            + text(failure.getActual())
            + ", detailMessage=\"drink\"} at *");
    printed(UnsignedLong.MAX_VALUE, UnsignedInteger.MAX_VALUE, UnsignedLong.ONE);
    printed(
        new GStringImpl(
            new Object[] {12, "tea", null, 1.5}, new String[] {"costs ", " for ", " ", " "}));
    see(new GStringImpl(new Object[] {ann}, new String[] {"of ", "."}));
    expect("of ${*}.");
    see(ImmutableBiMap.of(1, 2, 3, 4).inverse());
    expect("RegularImmutableBiMap.Inverse");
    standIns(ann);
    entities(ann);
  }

  private static void standIns(Owner ann) {
    see(
        Proxy.newProxyInstance(
            Rates.class.getClassLoader(), new Class<?>[] {Rates.class}, (it, m, a) -> 7));
    expect("proxy LibraryObjects.Rates");
    see(new ProxyFactory(ann).getProxy());
    expect("proxy LibraryObjects.Owner");
    see(Mockito.mock(Rates.class));
    expect("mock LibraryObjects.Rates");
    see(Mockito.mock(Owner.class));
    expect("mock LibraryObjects.Owner");
    see(Mockito.mock(java.util.Date.class));
    expect("mock Date");
    see(Mockito.spy(ann));
    expect("spy {id=1, name=\"ann\", visits=null}");
  }

  private static void entities(Owner ann) {
    Configuration configuration = new Configuration().addAnnotatedClass(Owner.class);
    configuration.setProperty("hibernate.connection.url", "jdbc:h2:mem:owners");
    configuration.setProperty("hibernate.hbm2ddl.auto", "create");
    try (SessionFactory factory = configuration.buildSessionFactory()) {
      ann.visits = new ArrayList<>(List.of(3, 4));
      factory.inTransaction(session -> session.persist(ann));
      try (Session session = factory.openSession()) {
        Owner lazy = session.getReference(Owner.class, 1);
        see(lazy);
        expect(
            Hibernate.isInitialized(lazy)
                ? "it was loaded"
                : "proxy LibraryObjects.Owner(not loaded)");
        Owner loaded = (Owner) Hibernate.unproxy(lazy);
        see(lazy);
        expect(
            "proxy LibraryObjects.Owner({id=1, name="
                + text(lazy.getName())
                + ", visits=PersistentBag(not loaded)})");
        see(Collections.unmodifiableList(loaded.visits));
        expect(
            Hibernate.isInitialized(loaded.visits)
                ? "it was loaded"
                : "Collections.UnmodifiableList");
        Hibernate.initialize(loaded.visits);
        see(loaded.visits);
        expect(text(loaded.visits));
      }
    }
  }
}
