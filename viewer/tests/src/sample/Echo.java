package sample;

import java.util.Scanner;

/** Makes a call for each line that it is sent, so a test decides when the tape grows. */
public final class Echo {
  public static void main(String[] args) {
    Scanner lines = new Scanner(System.in);
    hear("ready");
    System.out.println("ready");
    while (lines.hasNextLine()) {
      hear(lines.nextLine());
    }
  }

  static void hear(String line) {}
}
