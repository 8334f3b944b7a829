package dev.calltape;

import com.grack.nanojson.JsonObject;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Something that an answer could not see. */
public final class Gap {
  /** As in the command's JSON. */
  public enum Kind {
    UNKNOWN_NAME,
    UNREAD,
    LOSS,
    UNFINISHED,
    UNWOVEN,
    CUT,
    HIDDEN,
    ROWS
  }

  private final Kind kind;
  private final String text;
  private final @Nullable String name;

  Gap(Kind kind, String text, @Nullable String name) {
    this.kind = kind;
    this.text = text;
    this.name = name;
  }

  static Gap of(JsonObject json) {
    Kind kind = Kind.valueOf(json.getString("kind").toUpperCase(Locale.ROOT));
    return new Gap(kind, json.getString("text"), json.getString("name"));
  }

  public Kind getKind() {
    return kind;
  }

  /** One sentence. */
  public String getText() {
    return text;
  }

  /** The pattern that it is about, if any. */
  public @Nullable String getName() {
    return name;
  }

  @Override
  public String toString() {
    return text;
  }
}
