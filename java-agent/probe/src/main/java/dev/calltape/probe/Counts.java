package dev.calltape.probe;

import static dev.calltape.probe.Shared.ARMED;
import static dev.calltape.probe.Shared.COUNTED_IDS;
import static dev.calltape.probe.Shared.LISTED_WRITE;
import static dev.calltape.probe.Shared.MAX_LINES;
import static dev.calltape.probe.Shared.MAX_LISTED;
import static dev.calltape.probe.Shared.RUNG;
import static dev.calltape.probe.Shared.SHEETS_BYTES;
import static dev.calltape.probe.Shared.SHEET_BYTES;
import static dev.calltape.probe.Shared.SHEET_COUNTERS;
import static dev.calltape.probe.Shared.SHEET_LIMIT;
import static dev.calltape.probe.Shared.SHEET_LINES;
import static dev.calltape.probe.Shared.SHEET_LIST;
import static dev.calltape.probe.Shared.SHEET_LISTED;
import static dev.calltape.probe.Shared.SHEET_TOP;

import jdk.internal.vm.annotation.ForceInline;

/**
 * Counts the calls and writes whose budget is spent, without crossing. The native library says
 * which those are, and its {@code sheet.rs} has the layout.
 */
final class Counts {
  private static final int WORD = 8;

  /** Zero where the probe cannot reach them. The native library then does all the counting. */
  private static final long SHEETS = Control.IS_AHEAD_OF_TIME ? 0 : Bridge.sheets();

  private Counts() {}

  static void warmUp() {
    if (SHEETS != 0) {
      Words.get(SHEETS);
    }
  }

  /** Returns the call's token if it has counted it, and else zero. */
  @ForceInline
  static int enter(long recording, int flaggedMethod) {
    long sheet = sheetOf(recording);
    if (sheet == 0) {
      return 0;
    }
    int method = flaggedMethod & Integer.MAX_VALUE;
    long token = Words.get(sheet + SHEET_TOP);
    if (token >= Words.get(sheet + SHEET_LIMIT) || !count(sheet, method, 0)) {
      return 0;
    }
    Words.put(sheet + (token & (SHEET_BYTES - 1)), method);
    Words.put(sheet + SHEET_TOP, token + WORD);
    return (int) token;
  }

  /** Takes a negative token. It returns the one with which the exit has to cross, or zero. */
  static int leave(int token) {
    if (SHEETS == 0) {
      return Bridge.leaveCounted(token);
    }
    long top = SHEETS + (token & (SHEETS_BYTES - SHEET_BYTES)) + SHEET_TOP;
    long above = Words.get(top) - token;
    if (above <= 0 || above >= SHEET_BYTES) {
      return 0;
    }
    Words.put(top, token);
    return (int) (Words.get(SHEETS + (token & (SHEETS_BYTES - 1))) >> 32);
  }

  /** Whether the next call of the method will be counted here. */
  @ForceInline
  static boolean isSpent(long recording, int flaggedMethod) {
    long sheet = sheetOf(recording);
    int method = flaggedMethod & Integer.MAX_VALUE;
    if (sheet == 0 || method >= COUNTED_IDS || Words.get(sheet + SHEET_LIMIT) == RUNG) {
      return false;
    }
    long count = Words.get(counterOf(sheet, method));
    return count > 0 || count == ARMED;
  }

  /** Returns whether it has counted the write. */
  @ForceInline
  static boolean wrote(long recording, int site) {
    long sheet = sheetOf(recording);
    return sheet != 0 && Words.get(sheet + SHEET_LIMIT) != RUNG && count(sheet, site, LISTED_WRITE);
  }

  @ForceInline
  static boolean knowsLine(long recording, int flaggedMethod, int line) {
    long sheet = sheetOf(recording);
    long known = (long) (flaggedMethod & Integer.MAX_VALUE) << 16 | (char) line;
    return sheet != 0
        && Words.get(sheet + SHEET_LINES + (long) (line & (MAX_LINES - 1)) * WORD) == known;
  }

  /** The second word of a handle has it. */
  @ForceInline
  static long sheetOf(long recording) {
    return SHEETS == 0 || recording == 0 ? 0 : Words.get(recording + WORD);
  }

  @ForceInline
  private static boolean count(long sheet, int id, int kind) {
    if (id >= COUNTED_IDS) {
      return false;
    }
    long counter = counterOf(sheet, id);
    long count = Words.get(counter);
    if (count <= 0) {
      long listed = Words.get(sheet + SHEET_LISTED);
      if (count != ARMED || listed >= MAX_LISTED) {
        return false;
      }
      Words.put(sheet + SHEET_LIST + listed * WORD, id | kind);
      Words.put(sheet + SHEET_LISTED, listed + 1);
      count = 0;
    }
    Words.put(counter, count + 1);
    return true;
  }

  @ForceInline
  private static long counterOf(long sheet, int id) {
    return Words.get(sheet + SHEET_COUNTERS) + (long) id * WORD;
  }
}
