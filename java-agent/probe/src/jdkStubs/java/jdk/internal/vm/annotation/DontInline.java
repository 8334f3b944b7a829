package jdk.internal.vm.annotation;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/**
 * Stands in at compile time for the JIT hint, which HotSpot honours in classes of the boot loader.
 */
@Retention(RetentionPolicy.RUNTIME)
public @interface DontInline {}
