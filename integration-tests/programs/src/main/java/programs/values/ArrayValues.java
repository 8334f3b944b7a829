package programs.values;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import programs.Expect;

/** Arrays of every type, and buffers. */
public final class ArrayValues {
  public static void main(String[] args) {
    Expect.shows(new boolean[] {true, false}, "boolean[][true, false]");
    Expect.shows(new short[] {-1, 2}, "short[][-1, 2]");
    Expect.shows(new int[] {}, "int[][]");
    Expect.shows(new long[] {Long.MIN_VALUE}, "long[][-9223372036854775808]");
    Expect.shows(new float[] {0.1f, Float.NaN}, "float[][0.1, NaN]");
    Expect.shows(new double[] {-0.0, 1e300}, "double[][-0.0, 1.0E300]");
    Expect.shows(new char[] {'o', 'k'}, "char[] \"ok\"");
    Expect.shows(new String[] {"a", null}, "String[][\"a\", null]");
    Expect.shows(new int[][] {{1}, {2, 3}}, "int[][][int[][1], int[][2, 3]]");
    Expect.shows(new int[1_000_000], "int[][0, 0, 0, 0, 0, 0, 0, 0, 0, 0, … 1,000,000 items]");
    Expect.shows("tée\n".getBytes(StandardCharsets.UTF_8), "byte[] \"tée\\n\"");
    Expect.shows(new byte[] {(byte) 0xca, (byte) 0xfe, 0}, "byte[][ca fe 00]");

    ByteBuffer heap = ByteBuffer.wrap("GET /index".getBytes(StandardCharsets.UTF_8));
    heap.getInt();
    Expect.shows(heap, "HeapByteBuffer \"/index\"");
    Expect.shows(heap.slice().asReadOnlyBuffer(), "HeapByteBufferR \"/index\"");
    ByteBuffer direct = ByteBuffer.allocateDirect(3).put(1, (byte) 0xff);
    Expect.shows(direct, "DirectByteBuffer[00 ff 00]");

    int[] changed = {1};
    Expect.shows(changed, "int[][1]");
    changed[0] = 2;
    Expect.shows(changed, "int[][2]");
  }
}
