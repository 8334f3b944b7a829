package dev.calltape.probe;

import org.jspecify.annotations.Nullable;

/**
 * The native library's entry points for recording threads. They are documented in its {@code entry}
 * module.
 */
final class Bridge {
  private Bridge() {}

  static native long open(int method, @Nullable Object self, Thread thread);

  static native long outerOf(long recording);

  static native boolean hasStopped(long recording);

  static native void release(long recording);

  static native long[] plan(Class<?> type);

  static native long copy(long recording, long at, long bits, Object object, int level);

  static native long copyOrigin(long recording, long at, long bits, Object exception);

  static native void noteActivity(boolean isAnyRecording);

  static native void heapWasFull();

  static native void stackOverflowed();

  static native void weaveLast();

  static native void expectRealCall(long recording, @Nullable Object method);

  static native void defineMock(long mock, @Nullable Object settings, boolean isSpy);

  static native int mockitosWriteSite();

  static native @Nullable String tapePath();

  static native boolean recordsTests();

  static native @Nullable String rerun();

  static native long @Nullable [] openWork(long recording, int most);

  static native @Nullable String doubtsAbout(String methods);

  static native boolean recordsWritesTo(String className);

  static native @Nullable String fieldsWrittenBy(String className, String method);

  static native long openForSpan(int kind, Thread thread);

  static native long @Nullable [] beginSpan(
      long recording,
      int kind,
      String id,
      String name,
      String className,
      String method,
      String within);

  static native int endSpan(
      long recording,
      long spanRecording,
      long spanCall,
      int outcome,
      long bits,
      @Nullable Object thrown);

  static native void countStage(boolean begins);

  static native void doubtResult();

  static native void roam(long recording, Thread thread);

  static native void endsJvm(long recording);

  static native void noteExitStatus(int status);

  static native @Nullable String control(String request, String dumpFile);

  static native int eventType(String name, String[] fieldNames);

  static native long openForEvent(Thread thread);

  static native int event(long recording, int type, long durationNs, @Nullable Object[] values);

  static native void handOff(long recording, Object task, int kind, @Nullable Object pool);

  static native void withdraw(Object task, boolean isNewest);

  static native void fail(long recording, Object task, Object thrown, Thread thread);

  static native boolean nest(long recording, Object task, int change);

  static native boolean isLinked(Object task);

  static native long follow(long outer, Object task, Thread thread);

  static native boolean leave(long recording, @Nullable Object task, boolean suspends);

  static native long suspendable(
      long recording,
      int method,
      long selfBits,
      @Nullable Object self,
      Object continuation,
      Thread thread);

  static native long resume(
      long outer, Object first, Object continuation, @Nullable Object result, Thread thread);

  static native @Nullable String send(long recording, @Nullable String traceparent);

  static native boolean giving(long recording, @Nullable Object task, int kind, boolean isExecutor);

  static native void given(long recording, boolean isRefused);

  static native boolean hasFields(long recording, Object lambda);

  static native long run(long outer, Object task, int runner, Thread thread);

  static native void queued(long recording, Object task);

  static native boolean retire(long recording);

  static native long putting(long recording, Object queue, Object item);

  static native void put(
      long recording, Object queue, Object item, long serial, boolean hasSucceeded);

  static native boolean took(long recording, Object queue, @Nullable Object item);

  static native void ownStream(long recording, Object part, boolean isSubscriber);

  static native void feedStream(long recording, Object part);

  static native long signal(long outer, Object subscriber, Thread thread);

  static native long catchUp(long outer, Object operator, Thread thread);

  static native void serves(
      long recording,
      Object key,
      @Nullable Object otherKey,
      @Nullable String method,
      String path,
      @Nullable String traceparent);

  static native boolean enterRequest(long recording, Object scope);

  static native long goOnServing(long outer, Object key, Object scope, Thread thread);

  static native boolean leaveRequest(
      long recording, Object scope, long bits, @Nullable Object thrown);

  static native boolean givesWay(long recording);

  static native void passOver(Object key, boolean isCallers);

  static native void answer(Object key, int status, @Nullable String grpcStatus);

  static native void forgetRequest(Object key);

  static native int enter(long recording, int method, long selfBits, @Nullable Object self);

  static native int enter(
      long recording,
      int method,
      long selfBits,
      @Nullable Object self,
      long b0,
      @Nullable Object r0);

  static native int enter(
      long recording,
      int method,
      long selfBits,
      @Nullable Object self,
      long b0,
      @Nullable Object r0,
      long b1,
      @Nullable Object r1);

  static native int enter(
      long recording,
      int method,
      long selfBits,
      @Nullable Object self,
      long b0,
      @Nullable Object r0,
      long b1,
      @Nullable Object r1,
      long b2,
      @Nullable Object r2,
      long b3,
      @Nullable Object r3);

  static native void stageArgument(
      long recording, int method, int index, long bits, @Nullable Object ref);

  static native int exit(long recording, int token, long bits, @Nullable Object ref);

  static native int threw(long recording, int token, long bits, Object exception);

  static native int caught(
      long recording, int token, int site, long bits, @Nullable Object exception);

  static native long sheets();

  static native int leaveCounted(int token);

  static native int admitThrow(long recording, int token, long exception);

  static native int admitCatch(long recording, int token, int site, long exception);

  static native void reachLine(long recording, int method, int line);

  static native void setPlace(long recording, long word);

  static native void step(long recording, int token, int subject);

  static native void stepWithValue(
      long recording, int token, int method, int subject, long bits, @Nullable Object ref);

  static native void stepBeside(
      long recording,
      int token,
      int method,
      int subject,
      long bits,
      @Nullable Object ref,
      long otherBits,
      @Nullable Object other,
      int index);

  static native void leftLoop(long recording, int token, int next, long passes);

  static native void lostSteps();

  static native void mayWriteUnseen(int site, long handleBits, @Nullable Object handle);

  static native void wroteThrough(
      long recording,
      int site,
      long handleBits,
      Object handle,
      long ownerBits,
      @Nullable Object owner,
      long offset,
      long expectedBits,
      @Nullable Object expected,
      long valueBits,
      @Nullable Object value,
      long resultBits,
      @Nullable Object result);

  static native void wroteShownField(
      long recording,
      int site,
      long ownerBits,
      Object owner,
      int index,
      long bits,
      @Nullable Object ref);

  static native void wroteReflectively(
      long recording,
      int site,
      long ownerBits,
      @Nullable Object owner,
      long fieldBits,
      Object field);

  static native void wrote(
      long recording,
      int site,
      long ownerBits,
      @Nullable Object owner,
      long bits,
      @Nullable Object ref);
}
