package dev.calltape;

import com.grack.nanojson.JsonObject;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One step by which a choice was narrowed. It is changed only while it is made. */
final class Narrowing {
  /** Such as {@code under checkout}. */
  final String phrase;

  /** For the command. */
  final List<String> flags;

  /** What the command cannot check. */
  @Nullable Predicate<JsonObject> condition;

  /** The method, text or field that it asks for, as it was typed. */
  @Nullable String wanted;

  /** A list of patterns of methods in it. */
  @Nullable String methods;

  /** A name in it that a {@code Class} has shown to be spelt right. */
  @Nullable String vouched;

  Narrowing(String phrase, String... flags) {
    this.phrase = phrase;
    this.flags = Arrays.asList(flags);
  }

  static Narrowing where(String phrase, Predicate<JsonObject> condition) {
    Narrowing narrowing = new Narrowing(phrase);
    narrowing.condition = condition;
    return narrowing;
  }

  static Narrowing wanting(String wanted, String phrase, String flag) {
    Narrowing narrowing = new Narrowing(phrase, flag + "=" + wanted);
    narrowing.wanted = wanted;
    return narrowing;
  }
}
